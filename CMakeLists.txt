cmake_minimum_required(VERSION 3.22)
project(orrery VERSION 0.1.0 LANGUAGES C CXX)

if(NOT CMAKE_BUILD_TYPE AND PROJECT_IS_TOP_LEVEL)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
elseif(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
set(ORRERY_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")
option(ORRERY_TESTS "Build the tests" ON)
option(ORRERY_LTO "Optimise the library at link time, with gcc" OFF)
option(ORRERY_FUZZ "Build for libFuzzer, with clang; scripts/fuzz sets it" OFF)
option(ORRERY_WERROR "Make warnings errors" OFF)

set(CMAKE_C_STANDARD 17)
set(CMAKE_C_FLAGS_RELEASE "-O2 -g")
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE ${CMAKE_C_FLAGS_RELEASE})
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE ORRERY_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wconversion -Wshadow -Wno-missing-field-initializers
                    -ffp-contract=off -fno-semantic-interposition -fno-plt)
if(ORRERY_WERROR)
  add_compile_options(-Werror)
endif()
if(ORRERY_SANITIZE)
  # This compiles much sooner, and their reports need only the lines.
  set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
  add_compile_options(-fsanitize=${ORRERY_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${ORRERY_SANITIZE})
endif()

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET libxxhash yaml-0.1 jansson sqlite3 libelf
                  libuv libutf8proc geographiclib libpcap libxml-2.0 libzip openssl libwebsockets)

add_executable(ziggurat_generator src/kernel/random/generator/ziggurat.c)
target_include_directories(ziggurat_generator PRIVATE include)
target_link_libraries(ziggurat_generator PRIVATE m)
add_custom_command(OUTPUT ziggurat_tables.c COMMAND ziggurat_generator ziggurat_tables.c
                   DEPENDS ziggurat_generator)

# The layouts in these headers give the DIS codec and its tables of fields.
file(GLOB dis_layouts CONFIGURE_DEPENDS include/orrery/geo.h include/orrery/dis_*.h)
file(GLOB dis_generator CONFIGURE_DEPENDS src/dis/generator/*.c)
add_executable(dis_generator ${dis_generator} src/base/file.c src/base/array.c)
target_include_directories(dis_generator PRIVATE src)
add_custom_command(OUTPUT dis_codec.c dis_fields.c
                   COMMAND dis_generator dis_codec.c dis_fields.c ${dis_layouts}
                   DEPENDS dis_generator ${dis_layouts})

file(GLOB public_headers CONFIGURE_DEPENDS include/orrery/*.h)
set(embed_headers ${PROJECT_SOURCE_DIR}/src/scenario/native/embed_headers.cmake)
add_custom_command(OUTPUT embedded_headers.c
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/include/orrery
                           -DOUTPUT=embedded_headers.c -P ${embed_headers}
                   DEPENDS ${public_headers} ${embed_headers} VERBATIM)

find_program(NODE node REQUIRED)
file(GLOB_RECURSE web_sources CONFIGURE_DEPENDS web/src/*)
add_custom_command(OUTPUT report_page.c
                   COMMAND ${PROJECT_SOURCE_DIR}/web/install
                   COMMAND ${NODE} ${PROJECT_SOURCE_DIR}/web/bundle.mjs report_page.c
                   DEPENDS ${web_sources} web/bundle.mjs web/package-lock.json VERBATIM)

# The objects make the shared library, and tests link them to reach what it hides.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c src/*.cpp)
list(FILTER sources EXCLUDE REGEX "/generator/|/src/cli/|/src/sync/mpi/")
if(ORRERY_FUZZ)
  # To clang 14, NULL + 0 is an overflow.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
endif()
add_library(orrery_objects OBJECT ${sources} ziggurat_tables.c embedded_headers.c report_page.c
                                  dis_codec.c dis_fields.c)
target_include_directories(orrery_objects PUBLIC include src)
target_link_libraries(orrery_objects PUBLIC PkgConfig::LIBRARIES Threads::Threads csv m ${CMAKE_DL_LIBS})

# Joining neighbouring stores into one wide store delays the loads that follow them at once.
target_compile_options(orrery_objects PRIVATE -fno-tree-slp-vectorize)

# A library that users link, as orrery::ALIAS. Their handlers must round as the library's do.
function(make_public library alias description)
  add_library(orrery::${alias} ALIAS ${library})
  set_target_properties(${library} PROPERTIES EXPORT_NAME ${alias} DESCRIPTION "${description}"
                        VERSION ${PROJECT_VERSION}
                        SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_compile_options(${library} INTERFACE -ffp-contract=off)
  target_link_libraries(${library} INTERFACE m)
  set(public_libraries ${public_libraries} ${library} PARENT_SCOPE)
endfunction()

add_library(orrery SHARED)
make_public(orrery orrery "All of Orrery: models, runs, studies, DIS and HLA")
target_link_libraries(orrery PRIVATE orrery_objects)
target_link_options(orrery PRIVATE LINKER:-Bsymbolic-functions)
if(ORRERY_LTO AND CMAKE_C_COMPILER_ID STREQUAL GNU)
  # The objects also hold machine code, so that each test does not optimise the library again.
  target_compile_options(orrery_objects PRIVATE -flto -ffat-lto-objects)
  target_link_options(orrery PRIVATE -flto=auto -ffp-contract=off)
endif()

add_library(orrery_archive STATIC)
target_link_libraries(orrery_archive PUBLIC orrery_objects)

# A library for programs that need one part alone: these folders, and what they use of the rest.
function(add_part name folders description)
  add_library(orrery-${name} SHARED
              "$<FILTER:$<TARGET_OBJECTS:orrery_objects>,INCLUDE,/src/(${folders})/|/base/error>")
  set_target_properties(orrery-${name} PROPERTIES LINKER_LANGUAGE CXX)
  make_public(orrery-${name} ${name} "${description}")
  set(public_libraries ${public_libraries} PARENT_SCOPE)
  target_link_libraries(orrery-${name} PRIVATE orrery_archive)
  target_link_options(orrery-${name} PRIVATE -fno-lto LINKER:-Bsymbolic-functions,--as-needed)
endfunction()
add_part(geo geo "Coordinates, attitudes and motion")
add_part(dis "geo|dis/codec|dis/exercise" "DIS PDUs, dead reckoning and exercises")
add_part(dis-tools "geo|dis" "DIS with JSON, captures and filters")
add_part(hla hla "An HLA client and RTI, and object models")

# A plug-in, so that Orrery runs where there is no MPI and fits whichever there is.
find_package(MPI COMPONENTS C)
if(MPI_C_FOUND)
  add_library(orrery-mpi MODULE src/sync/mpi/plugin.c)
  target_include_directories(orrery-mpi PRIVATE include src)
  target_link_libraries(orrery-mpi PRIVATE MPI::MPI_C)
endif()

pkg_check_modules(POPT REQUIRED IMPORTED_TARGET popt jansson)
file(GLOB cli_sources CONFIGURE_DEPENDS src/cli/*.c)
file(GLOB_RECURSE example_files CONFIGURE_DEPENDS examples/*)
list(FILTER example_files EXCLUDE REGEX "/examples/[^/]+/results/")
set(embed_examples ${PROJECT_SOURCE_DIR}/src/cli/embed_examples.cmake)
add_custom_command(OUTPUT embedded_examples.c
                   COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/examples
                           -DSTARTER=${PROJECT_SOURCE_DIR}/src/cli/starter.yaml
                           -DOUTPUT=embedded_examples.c -P ${embed_examples}
                   DEPENDS ${example_files} src/cli/starter.yaml ${embed_examples} VERBATIM)
add_executable(orrery_cli ${cli_sources} embedded_examples.c)
set_target_properties(orrery_cli PROPERTIES OUTPUT_NAME orrery EXPORT_NAME cli)
add_executable(orrery::cli ALIAS orrery_cli)
target_include_directories(orrery_cli PRIVATE src)
target_link_libraries(orrery_cli PRIVATE orrery PkgConfig::POPT)

add_subdirectory(packaging)
if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

# Everything but the tests.
get_directory_property(targets BUILDSYSTEM_TARGETS)
add_custom_target(product)
add_dependencies(product ${targets} orrery_manual)

# Each bench/programs/NAME.c is the program bench_NAME, which bench/run builds when it needs it.
file(GLOB benchmarks CONFIGURE_DEPENDS bench/programs/*.c)
foreach(source ${benchmarks})
  get_filename_component(name ${source} NAME_WE)
  add_executable(bench_${name} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(bench_${name} PRIVATE orrery Threads::Threads m)
endforeach()

if(ORRERY_TESTS)
  enable_testing()
  add_subdirectory(examples/chat)
  add_subdirectory(examples/embed)
  add_subdirectory(examples/dis)
  add_subdirectory(examples/stand-in)
  add_subdirectory(tests)
endif()
