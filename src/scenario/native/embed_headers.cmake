# Writes the table of headers.h to OUTPUT, from the headers in FOLDER.
file(GLOB headers RELATIVE ${FOLDER} ${FOLDER}/*.h)
set(table "#include \"scenario/native/headers.h\"\n\nconst EmbeddedHeader embedded_headers[] = {\n")
foreach(header ${headers})
  file(READ ${FOLDER}/${header} digits HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${digits}")
  string(APPEND table "    {\"${header}\", \"${escaped}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${table}    {0},\n};\n")
