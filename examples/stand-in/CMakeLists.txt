add_executable(plant_b plant_b.c)
target_link_libraries(plant_b PRIVATE orrery-hla)
