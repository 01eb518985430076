# A locale with a decimal comma, another order and more letters.
add_test(NAME LuaModule.locale COMMAND localedef -i de_DE -f ISO-8859-1 ${CMAKE_CURRENT_BINARY_DIR}/de_DE)
set_tests_properties(LuaModule.locale PROPERTIES FIXTURES_SETUP german)

# Each file runs in both Luas, from the root of the project.
foreach(pair "5.4;lua5.4" "5.1;luajit")
    list(POP_FRONT pair version lua)
    if(NOT TARGET formic_module_${version})
        continue()
    endif()
    find_program(FORMIC_TEST_${lua} ${lua} REQUIRED)
    set(environment LUA_CPATH=$<TARGET_FILE_DIR:formic_module_${version}>/?.so)
    if(TARGET formic_cli)
        list(APPEND environment FORMIC=$<TARGET_FILE:formic_cli>)
    endif()
    set(run ${CMAKE_COMMAND} -E env ${environment})
    foreach(area callbacks columns dialect enemy groups lifetimes manual memory misuse reflection saving scripted_data tasks values
            views worlds)
        add_test(NAME LuaModule.${lua}.${area} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
            COMMAND ${run} ${FORMIC_TEST_${lua}} tests/lua_module/run.lua ${area})
    endforeach()
    set_tests_properties(LuaModule.${lua}.dialect PROPERTIES
        FIXTURES_REQUIRED german ENVIRONMENT LOCPATH=${CMAKE_CURRENT_BINARY_DIR})
    add_test(NAME LuaModule.${lua}.EveryContenderReachesTheTotals
        COMMAND ${run} ${FORMIC_TEST_${lua}} ${PROJECT_SOURCE_DIR}/bench/lua/sentry.lua 1000)
    add_test(NAME LuaModule.${lua}.ExportsOneFunction
        COMMAND ${CMAKE_NM} --dynamic --defined-only $<TARGET_FILE:formic_module_${version}>)
    set_tests_properties(LuaModule.${lua}.ExportsOneFunction PROPERTIES
        PASS_REGULAR_EXPRESSION "^[0-9a-f]+ T luaopen_formic\n$")
endforeach()

if(TARGET formic_module_5.1)
    add_test(NAME LuaModule.love COMMAND ${CMAKE_COMMAND} -E env
        LUA_CPATH=$<TARGET_FILE_DIR:formic_module_5.1>/?.so LIBGL_ALWAYS_SOFTWARE=1 SDL_VIDEODRIVER=x11
        xvfb-run --auto-servernum "--server-args=-screen 0 1400x900x24" love ${CMAKE_CURRENT_SOURCE_DIR}/love)
endif()
