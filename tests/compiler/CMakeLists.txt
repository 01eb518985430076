if(NOT FORMIC_BUILD_TOOLS)
    return()
endif()

formic_add_test(compiler_tests SOURCES code_test.cpp disassembler_test.cpp machine_test.cpp
    LIBRARIES formic_disassembler)
