target_sources(formic_runtime PRIVATE
    activation.cpp engine.cpp exact_curves.cpp formula.cpp kernels.cpp names.cpp outputs.cpp planner.cpp rules.cpp
    system.cpp terms.cpp tsukamoto.cpp)
# Highway includes this one several times over.
set_source_files_properties(kernels.cpp TARGET_DIRECTORY formic_runtime PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
