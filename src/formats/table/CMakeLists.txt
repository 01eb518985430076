target_sources(formic PRIVATE
    matrix.cpp matrix_cells.cpp matrix_grid.cpp table_cells.cpp table_columns.cpp table_layout.cpp table_reader.cpp
    table_rows.cpp)
