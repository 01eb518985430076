# As one unit, this folder would take too long after an edit.
set(matching list_pairing.cpp matching.cpp migration.cpp timer_matching.cpp tree_matching.cpp)
set(reading bookmarks.cpp departures.cpp finished_nodes.cpp kept_events.cpp lineup.cpp memory_reader.cpp placement.cpp tree_progress.cpp)
set(mail mail_conversion.cpp saved_mail.cpp)
set(variables dead_rows.cpp packed_collections.cpp saved_variables.cpp value_conversion.cpp)
set(groups group_loading.cpp group_trial.cpp relocation.cpp saved_group.cpp world_groups.cpp)
target_sources(formic_runtime PRIVATE ${groups} ${matching} ${reading} ${mail} ${variables}
    capture.cpp hash.cpp parcels.cpp rebuild.cpp saved_reports.cpp saved_scripts.cpp saved_tasks.cpp
    saved_world.cpp settling_in.cpp stored_description.cpp world_saving.cpp)
set_source_files_properties(${matching} TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP matching)
set_source_files_properties(${reading} TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP reading)
set_source_files_properties(${mail} TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP saved_mail)
set_source_files_properties(${variables} TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP saved_variables)
set_source_files_properties(${groups} TARGET_DIRECTORY formic_runtime PROPERTIES UNITY_GROUP groups)
