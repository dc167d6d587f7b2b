@echo off
rem Called by the other scripts, with a name and what pip is to install. After an update, delete .venv.
setlocal
cd /d "%~dp0.."
if exist .venv\installed-%1 exit /b 0
if not defined PYTHON set PYTHON=py
echo Installing into .venv. This is needed once.
"%PYTHON%" -m venv .venv
if errorlevel 1 exit /b 2
.venv\Scripts\python.exe -m pip install --quiet --disable-pip-version-check --prefer-binary --editable %2
if errorlevel 1 exit /b 2
echo installed>.venv\installed-%1
