formic_add_test(saving_tests SOURCES
    collection_save_test.cpp coordination_save_test.cpp
    damage_test.cpp dead_rows_test.cpp edits_test.cpp explain_test.cpp first_release_test.cpp float_mode_test.cpp
    mail_patch_test.cpp matching_test.cpp neighbour_test.cpp reload_test.cpp replay_test.cpp rollback_test.cpp
    sample_test.cpp save_test.cpp throwing_test.cpp)

if(FORMIC_BUILD_TOOLS)
    formic_add_test(same_bits_test SOURCES same_bits_test.cpp LIBRARIES formic_scenario)
endif()

formic_add_test(patch_tests SOURCES
    claim_patch_test.cpp cleanup_patch_test.cpp job_patch_test.cpp waiting_patch_test.cpp
    data_patch_test.cpp final_patch_test.cpp kind_patch_test.cpp patch_test.cpp random_data_patch_test.cpp
    random_patch_test.cpp sketch.cpp
    LIBRARIES PkgConfig::formic_runtime_deps)
