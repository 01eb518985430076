# CPack runs this once the files of a package are in place, before it packs them.
cmake_minimum_required(VERSION 3.25)

if(DEFINED CPACK_FORMIC_PAGE)
    set(size 0)
    if(EXISTS ${CPACK_FORMIC_PAGE})
        file(SIZE ${CPACK_FORMIC_PAGE} size)
    endif()
    if(size EQUAL 0)
        message(FATAL_ERROR "This build lacks the inspector's page. Build again with npm and a network, "
            "or configure with -DFORMIC_INSPECTOR_PAGE=OFF for a package without it.")
    endif()
endif()

if(CPACK_GENERATOR STREQUAL "DEB")
    set(usr ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
    file(RENAME ${usr}/share/doc/formic/LICENSE ${usr}/share/doc/formic/copyright)
    file(CREATE_LINK ../../formic/examples ${usr}/share/doc/formic/examples SYMBOLIC)  # The manual links to them.

    # Under /usr, Debian's LuaJIT looks only in the folder of its architecture.
    set(modules ${usr}/${CPACK_FORMIC_LIBDIR}/lua)
    if(EXISTS ${modules})
        file(MAKE_DIRECTORY ${usr}/lib/${CPACK_FORMIC_MULTIARCH})
        file(RENAME ${modules} ${usr}/lib/${CPACK_FORMIC_MULTIARCH}/lua)
    endif()
    # And its zsh has no share/zsh/site-functions there.
    if(EXISTS ${usr}/share/zsh/site-functions)
        file(RENAME ${usr}/share/zsh/site-functions ${usr}/share/zsh/vendor-completions)
    endif()
endif()
