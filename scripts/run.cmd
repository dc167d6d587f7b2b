@echo off
rem twintouch from this checkout, on Windows: scripts\run demo
call "%~dp0provide.cmd" base .
if errorlevel 1 exit /b 2
"%~dp0..\.venv\Scripts\python.exe" -m tracker %*
