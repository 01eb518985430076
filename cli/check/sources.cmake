target_sources(formic_cli PRIVATE check/behaviors.cpp check/command.cpp)
target_link_libraries(formic_cli PRIVATE formic_analysis)
