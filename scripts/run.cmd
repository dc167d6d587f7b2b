@echo off
rem twintouch from this checkout, on Windows: scripts\run demo
call "%~dp0provide.cmd" base . || exit /b
"%~dp0..\.venv\Scripts\python.exe" -m tracker %*
