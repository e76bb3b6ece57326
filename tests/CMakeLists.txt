find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND)
    pkg_check_modules(CMOCKA QUIET IMPORTED_TARGET cmocka)
endif()

if(NOT CMOCKA_FOUND)
    message(STATUS "Frusta: no cmocka, so the tests are left out")
    return()
endif()

set(FRUSTA_TEST_PROGRAMS ${PROJECT_BINARY_DIR}/tests/bin)
if(WIN32)
    set(FRUSTA_TEST_PROGRAMS ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}) # beside the DLLs
    add_library(frusta-test-posix STATIC support/windows/posix.c)
    frusta_set_options(frusta-test-posix)
    target_include_directories(frusta-test-posix PRIVATE .)
    target_link_libraries(PkgConfig::CMOCKA INTERFACE frusta-test-posix)
    target_compile_options(PkgConfig::CMOCKA INTERFACE -Wno-format) # its header takes printf for Microsoft's
endif()

# Only the tests of the headers and the comparison with GLM need C++.
include(CheckLanguage)
check_language(CXX)
if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
endif()

# frusta_add_test(NAME SOURCES file... [LIBRARIES target...] [LABELS label...])
# One cmocka program. It runs in the project's root, and exit status 77 reports it as skipped.
function(frusta_add_test name)
    cmake_parse_arguments(PARSE_ARGV 1 TEST "" "" "SOURCES;LIBRARIES;LABELS")
    add_executable(test-${name} ${TEST_SOURCES})
    frusta_set_options(test-${name})
    set_target_properties(test-${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${FRUSTA_TEST_PROGRAMS})
    target_include_directories(test-${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(test-${name} PRIVATE ${TEST_LIBRARIES} frusta PkgConfig::CMOCKA)
    add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES LABELS "${TEST_LABELS}" SKIP_RETURN_CODE 77)
endfunction()

# frusta_use_locale(NAME CHARSET target...)
# Few machines have a given locale installed, so it is built, in the folder that the targets know as LOCALE_FOLDER.
# Without its source, their tests of it are skipped.
function(frusta_use_locale name charset)
    set(folder ${PROJECT_BINARY_DIR}/tests/locales)
    if(NOT EXISTS ${folder}/${name}/LC_NUMERIC)
        file(MAKE_DIRECTORY ${folder})
        execute_process(COMMAND localedef -i ${name} -f ${charset} ${folder}/${name} OUTPUT_QUIET ERROR_QUIET)
    endif()
    set_property(TARGET ${ARGN} APPEND PROPERTY COMPILE_DEFINITIONS LOCALE_FOLDER="${folder}")
endfunction()

set(suites support headers base math batch raster scene render explain io conformance cli gltf 3mf docs process)
if(FRUSTA_OS STREQUAL linux) # these drive its own tools, and stand in for its loaders
    list(APPEND suites vulkan converters hostile fuzz viewer examples python scripts packages ports)
elseif(WIN32)
    list(APPEND suites windows)
endif()
foreach(suite IN LISTS suites)
    add_subdirectory(${suite})
endforeach()
