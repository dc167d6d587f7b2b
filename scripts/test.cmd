@echo off
rem The tests that need only Python, on Windows. Arguments go to pytest.
call "%~dp0provide.cmd" test .[test]
if errorlevel 1 exit /b 2
pushd "%~dp0.."
.venv\Scripts\python.exe -m pytest --numprocesses 2 --dist worksteal -m "not slow" %*
popd
