formic_add_test(soak_test SOURCES soak_test.cpp)

# The sanitizers need far more address space than the cap allows.
if(FORMIC_BUILD_TOOLS AND NOT CMAKE_BUILD_TYPE STREQUAL "Sanitize")
    find_package(Python3 REQUIRED COMPONENTS Interpreter)
    add_test(NAME Limits.WhatIsPastThemIsRefusedAndWhatIsLargeRuns
        COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:formic_cli>)
endif()
