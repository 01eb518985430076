# Builds the page in the folder COPY with NPM. If that fails it leaves an empty page, so that all else can be built,
# and no STAMP, so that the next build tries again.
cmake_minimum_required(VERSION 3.25)

set(web ${CMAKE_CURRENT_LIST_DIR}/web)
file(GLOB settings LIST_DIRECTORIES false ${web}/*)
file(REMOVE_RECURSE ${STAMP} ${COPY}/src)
file(COPY ${settings} ${web}/src DESTINATION ${COPY})
file(COPY ${CMAKE_CURRENT_LIST_DIR}/protocol.ts DESTINATION ${COPY}/..)

set(failed 0)
if(${web}/package-lock.json IS_NEWER_THAN ${COPY}/node_modules/.package-lock.json)
    # By default, npm takes more than a minute to notice that there is no network.
    execute_process(COMMAND ${NPM} ci --no-audit --no-fund --prefer-offline --loglevel=error
        --fetch-retry-mintimeout=1000 --fetch-retry-maxtimeout=3000
        WORKING_DIRECTORY ${COPY} RESULT_VARIABLE failed)
endif()
if(NOT failed)
    execute_process(COMMAND ${NPM} run --silent build WORKING_DIRECTORY ${COPY} RESULT_VARIABLE failed)
endif()
if(NOT failed)
    file(TOUCH ${STAMP})
    return()
endif()

message(${SEVERITY} "The inspector's page could not be built. That takes Node.js 18.18 or later and, the first time, "
    "a network. Only the inspector needs the page. The next build tries again, unless you run: "
    "cmake -DFORMIC_INSPECTOR_PAGE=OFF ${BUILD}")
file(CONFIGURE OUTPUT ${COPY}/dist/index.html CONTENT "")
