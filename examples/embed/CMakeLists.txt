add_executable(embed embed.c)
target_link_libraries(embed PRIVATE orrery)
add_test(NAME example_embed COMMAND embed)
