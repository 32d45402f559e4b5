@echo off
rem Starts Kvetch with the Java of JAVA_HOME, or else that on the PATH.
setlocal
set "KVETCH_JAVA=java"
if defined JAVA_HOME set "KVETCH_JAVA=%JAVA_HOME%\bin\java"
"%KVETCH_JAVA%" -XX:+UseSerialGC -XX:MinHeapFreeRatio=20 -XX:MaxHeapFreeRatio=40 -Xms64m -Xmn24m --enable-native-access=ALL-UNNAMED %KVETCH_JAVA_OPTIONS% -cp "%~dp0..\lib\*" dev.kvetch.cli.Main %*
set "KVETCH_STATUS=%ERRORLEVEL%"
if %KVETCH_STATUS% equ 9009 echo kvetch: Java 17 or later is needed, and was not found 1>&2
exit /b %KVETCH_STATUS%
