pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

# Each FOLDER/test_NAME.c is the program and test FOLDER_NAME. The other C files of its folder are
# linked into it, and the target FOLDER_tests builds all of a folder's programs.
file(GLOB programs CONFIGURE_DEPENDS */test_*.c)
foreach(program ${programs})
  string(REGEX REPLACE ".*/([^/]+)/test_([^/]+)\\.c$" "\\1;\\2" parts ${program})
  list(GET parts 0 folder)
  list(JOIN parts _ name)
  if(NOT TARGET ${folder}_support)
    add_custom_target(${folder}_tests)
    file(GLOB support CONFIGURE_DEPENDS ${folder}/*.c)
    list(FILTER support EXCLUDE REGEX "/test_[^/]+$")
    if(support)
      add_library(${folder}_support STATIC ${support})
      target_link_libraries(${folder}_support PUBLIC trial)
    else()
      add_library(${folder}_support INTERFACE)
    endif()
  endif()
  add_executable(${name} ${program})
  target_link_libraries(${name} PRIVATE ${folder}_support trial)
  add_dependencies(${folder}_tests ${name})
  if(NOT folder MATCHES "^(base|build|random|kernel|sync|layout|geo|net|dis|fom|hla|rti)$")
    # A model that a test loads may call any part of the library.
    target_link_libraries(${name} PRIVATE orrery_objects)
  endif()
  if(folder STREQUAL cli OR name MATCHES "_(examples|commands)$")
    # These run the program, as a user would.
    target_link_libraries(${name} PRIVATE cli_support)
    add_dependencies(${name} product)
  endif()
  set_target_properties(${name} PROPERTIES ENABLE_EXPORTS ON)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600 SKIP_RETURN_CODE 77
                       ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
endforeach()

# Beside another test, their threads would spend most of the time waiting for each other.
set_tests_properties(sync_hooks sync_memory sync_random_models sync_traps PROPERTIES PROCESSORS 2)

add_library(trial STATIC trial/testing.c trial/trial.c)
target_include_directories(trial PUBLIC trial)
target_link_libraries(trial PUBLIC test_settings)

add_library(test_settings INTERFACE)
target_link_libraries(test_settings INTERFACE orrery_archive PkgConfig::CMOCKA)
target_link_options(test_settings INTERFACE -fno-lto)

# Every test links most of the library, which takes the usual linker ten times as long.
find_program(MOLD mold)
if(MOLD)
  target_link_options(test_settings INTERFACE -fuse-ld=mold)
endif()
target_compile_definitions(test_settings INTERFACE SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                           BUILD_DIR="${PROJECT_BINARY_DIR}")

add_subdirectory(fuzz)

# The kernel's tests run their models in every mode.
target_link_libraries(kernel_support INTERFACE sync_support)
target_link_libraries(federation_support PUBLIC cli_support)
target_link_libraries(pilot_support INTERFACE sync_support)
target_link_libraries(logistics_support PUBLIC flow_support)
target_link_libraries(recorder_support INTERFACE hla_support)
target_link_libraries(gateway_support PUBLIC dis_support)
add_dependencies(hla_commands chat)
add_dependencies(federation_commands plant_b)

# Started by mpiexec, these programs use MPI's ranks in place of the threads that stand for them.
if(TARGET orrery-mpi AND NOT ORRERY_SANITIZE)
  file(CREATE_LINK ../liborrery-mpi.so ${CMAKE_CURRENT_BINARY_DIR}/liborrery-mpi.so SYMBOLIC)
  foreach(case "2;sync_traps" "2;sync_memory" "2;kernel_processes" "2;kernel_life" "3;kernel_statistics"
               "2;sync_hooks" "2;sync_random_models" "3;sync_random_models")
    list(POP_FRONT case ranks)
    add_test(NAME mpi${ranks}_${case} COMMAND ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${case}>)
    set_tests_properties(mpi${ranks}_${case} PROPERTIES TIMEOUT 600 PROCESSORS ${ranks})
  endforeach()
  foreach(case death namespaces without_mpi)
    add_test(NAME cluster_${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/cluster/${case}.sh
                                          ${PROJECT_BINARY_DIR})
    set_tests_properties(cluster_${case} PROPERTIES TIMEOUT 200 SKIP_RETURN_CODE 77 PROCESSORS 2
                         ENVIRONMENT XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache)
  endforeach()
endif()

# Each web/test_NAME.mjs opens reports in Chromium. A sanitizer would see nothing new in them.
if(NOT ORRERY_SANITIZE)
  file(GLOB scripts CONFIGURE_DEPENDS web/test_*.mjs)
  foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_([^/]+)\\.mjs$" "web_\\1" name ${script})
    add_test(NAME ${name} COMMAND ${NODE} ${script})
    set_tests_properties(${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                         "ORRERY=$<TARGET_FILE:orrery_cli>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
  endforeach()
endif()

# The manual's commands, listings and links.
if(NOT ORRERY_SANITIZE)
  add_test(NAME docs_manual COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/docs/test_manual.mjs)
  set_tests_properties(docs_manual PROPERTIES TIMEOUT 600 PROCESSORS 2 ENVIRONMENT
                       "ORRERY=$<TARGET_FILE:orrery_cli>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endif()

# The live feed, through the clients in examples/feed.
foreach(name feed access sites)
  add_test(NAME live_${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/live/test_${name}.mjs)
  set_tests_properties(live_${name} PROPERTIES TIMEOUT 600 ENVIRONMENT
                       "ORRERY=$<TARGET_FILE:orrery_cli>;XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/cache")
endforeach()

# DIS beside other programs, and between network namespaces.
foreach(name peers tshark)
  add_test(NAME dis_${name} COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/dis/test_${name}.mjs)
endforeach()
add_test(NAME exercise_peers COMMAND ${NODE} ${CMAKE_CURRENT_SOURCE_DIR}/exercise/test_peers.mjs)
add_test(NAME dis_namespaces COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/dis/namespaces.sh ${PROJECT_BINARY_DIR})
set_tests_properties(dis_peers dis_tshark dis_namespaces exercise_peers
                     PROPERTIES TIMEOUT 200 SKIP_RETURN_CODE 77 ENVIRONMENT ORRERY=$<TARGET_FILE:orrery_cli>)

if(NOT ORRERY_SANITIZE)
  add_test(NAME install COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/install/install.sh ${PROJECT_BINARY_DIR})
endif()

add_test(NAME federation_namespaces COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/federation/namespaces.sh
                                            ${PROJECT_BINARY_DIR})
set_tests_properties(federation_namespaces PROPERTIES TIMEOUT 300 SKIP_RETURN_CODE 77)
