target_sources(formic PRIVATE
    table_columns.cpp table_reader.cpp)
