target_sources(formic_runtime PRIVATE
    calculate_rows.cpp collection.cpp diagnostics.cpp number_text.cpp output_file.cpp platform/float_mode.cpp
    platform/posix.cpp result.cpp source.cpp time.cpp unicode.cpp value.cpp)
target_link_libraries(formic_runtime PRIVATE ${CMAKE_DL_LIBS})
