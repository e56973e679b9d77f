foreach(name tank watch)
  add_executable(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE orrery-dis m)
endforeach()
