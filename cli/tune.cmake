target_sources(formic_cli PRIVATE tune.cpp tune_cluster.cpp)
target_link_libraries(formic_cli PRIVATE formic_arena)

# OpenMPI leaks by design, so it stays out of builds with sanitizers.
option(FORMIC_USE_MPI "Let 'formic tune' run under mpirun, if OpenMPI is installed" ON)
if(FORMIC_USE_MPI AND NOT CMAKE_CXX_FLAGS MATCHES "-fsanitize")
    pkg_check_modules(formic_mpi IMPORTED_TARGET ompi-c)
    if(formic_mpi_FOUND)
        target_link_libraries(formic_cli PRIVATE PkgConfig::formic_mpi)
        target_compile_definitions(formic_cli PRIVATE FORMIC_HAS_MPI OMPI_SKIP_MPICXX)
    endif()
endif()
