# Fails unless every include points down the layers. Run it as: cmake -DROOT=DIR -P check_layers.cmake
cmake_minimum_required(VERSION 3.25)

# The folders of src, from the bottom up. Those that share an entry do not know each other.
set(layers base "automata fuzzy neural" "model expr" runtime compiler formats "lua replay"
    "analysis automaton_files graph onnx scenario" "bridge tune")

# Reports each include, in the files that fit `pattern`, that matches `forbidden` and does not match `allowed`.
function(check_includes pattern forbidden allowed)
    file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/${pattern})
    foreach(file IN LISTS files)
        file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include *${forbidden}")
        list(FILTER lines EXCLUDE REGEX "include *${allowed}")
        foreach(line IN LISTS lines)
            message(SEND_ERROR "${file} may not have ${line}")
        endforeach()
    endforeach()
endfunction()

string(REGEX REPLACE "[; ]" "|" any_layer "${layers}")
set(project_header "[<\"](\\.\\.|cli|inspector|bindings|${any_layer})/")

set(below formic)
foreach(layer IN LISTS layers)
    string(REPLACE " " ";" folders ${layer})
    foreach(folder IN LISTS folders)
        check_includes(src/${folder}/*.[ch]* ${project_header} "[<\"](${folder}|${below})/")
    endforeach()
    string(JOIN "|" below ${below} ${folders})
endforeach()

# What a game can link stays clear of the tools and of the command.
set(tool_header "[<\"](\\.\\.|cli|analysis|automaton_files|bridge|graph|onnx|scenario|tune)/")
foreach(pattern bindings/*.[ch]* inspector/*.[ch]pp)
    check_includes(${pattern} ${tool_header} "<formic/")
endforeach()

# A public header includes only its fellows and the standard library.
check_includes(include/formic/*.hpp "." "<(formic/.*|[a-z_]+)>")
check_includes(include/formic/*.h "." "<(std[a-z]+|float|inttypes|limits|math|string)\\.h>")

file(GLOB entries RELATIVE ${ROOT}/src ${ROOT}/src/*)
foreach(entry IN LISTS entries)
    if(IS_DIRECTORY ${ROOT}/src/${entry} AND NOT entry MATCHES "^(${any_layer})$")
        message(SEND_ERROR "src/${entry} has no place among the layers in ${CMAKE_CURRENT_LIST_FILE}")
    endif()
endforeach()
