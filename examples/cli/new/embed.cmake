# cmake -DTOP=folder -DFILES=list -DOUTPUT=file -P embed.cmake
# Writes the source that defines cli::embedded_files(). The files' paths are relative to TOP.

set(entries "")
foreach(path IN LISTS FILES)
  file(READ "${TOP}/${path}" text)
  string(APPEND entries "{\"${path}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"new/files.hpp\"
static const char* const table[][2] = {\n${entries}};
std::vector<cli::File> cli::embedded_files() {
  std::vector<File> files;
  for (const auto& entry : table) files.push_back({entry[0], entry[1]});
  return files;
}\n")
