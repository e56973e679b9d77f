add_executable(chat chat.c)
target_link_libraries(chat PRIVATE orrery-hla)
