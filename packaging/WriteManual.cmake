execute_process(COMMAND "${PROGRAM}" --manual OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
file(WRITE "${PAGE}" "${text}")
