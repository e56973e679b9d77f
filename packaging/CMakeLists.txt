# What `cmake --install` installs, and the Debian packages that CPack makes of it.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME orrery)

# The installed files find each other, wherever the prefix is.
file(RELATIVE_PATH libraries_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH includes_from_pkgconfig ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})

# One path serves the build too. CMake would pad another with colons, which mean the working folder.
set_target_properties(orrery_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON
                      INSTALL_RPATH "$ORIGIN;$ORIGIN/${libraries_from_program}")

install(TARGETS orrery_cli ${public_libraries} EXPORT orrery
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY ../include/orrery TYPE INCLUDE)
install(DIRECTORY ../docs ../examples TYPE DOC PATTERN results EXCLUDE)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE ../NOTICE TYPE DOC)
if(TARGET orrery-mpi)
  install(TARGETS orrery-mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT mpi)
endif()

foreach(library ${public_libraries})
  get_target_property(description ${library} DESCRIPTION)
  configure_file(library.pc.in ${library}.pc @ONLY)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${library}.pc
          DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
endforeach()

write_basic_package_version_file(orrery-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT orrery NAMESPACE orrery:: FILE orrery-config.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/orrery-config-version.cmake
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/orrery)

add_custom_command(OUTPUT orrery.1.gz
                   COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/manual $<TARGET_FILE:orrery_cli> orrery.1
                   COMMAND gzip -9nf orrery.1
                   DEPENDS orrery_cli manual VERBATIM)
add_custom_target(orrery_manual ALL DEPENDS orrery.1.gz)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/orrery.1.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions
        RENAME orrery)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Orrery project")
  set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "simulation runtime for one core, threads, MPI, HLA and DIS")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEB_COMPONENT_INSTALL ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION science)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_ORRERY_PACKAGE_NAME orrery)
  # A scenario's own C files are compiled when it is run.
  set(CPACK_DEBIAN_ORRERY_PACKAGE_DEPENDS "gcc, libc6-dev")
  set(CPACK_DEBIAN_ORRERY_PACKAGE_SUGGESTS "orrery-mpi")
  set(CPACK_DEBIAN_ORRERY_DESCRIPTION "The program, the libraries, their headers and the manual.")
  set(CPACK_DEBIAN_MPI_PACKAGE_DEPENDS "orrery (= ${PROJECT_VERSION}), mpich")
  set(CPACK_DEBIAN_MPI_DESCRIPTION "The plug-in that runs a scenario under mpiexec.")
  include(CPack)
endif()
