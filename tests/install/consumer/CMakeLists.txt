# Somebody else's project. It fetches Orrery from the git URL ORRERY_URL, or else finds it installed.
cmake_minimum_required(VERSION 3.22)
project(consumer C)

if(ORRERY_URL)
  include(FetchContent)
  FetchContent_Declare(orrery GIT_REPOSITORY ${ORRERY_URL} GIT_TAG ${ORRERY_TAG})
  FetchContent_MakeAvailable(orrery)
  set(EXAMPLES ${orrery_SOURCE_DIR}/examples)
else()
  find_package(orrery 0.1 REQUIRED)
endif()

add_executable(embed ${EXAMPLES}/embed/embed.c)
target_link_libraries(embed PRIVATE orrery::orrery)
add_executable(tank ${EXAMPLES}/dis/tank.c)
target_link_libraries(tank PRIVATE orrery::dis)
add_executable(chat ${EXAMPLES}/chat/chat.c)
target_link_libraries(chat PRIVATE orrery::hla)

add_custom_target(study COMMAND orrery::cli run ${EXAMPLES}/bank-processes/bank-processes.yaml)
