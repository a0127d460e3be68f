# cmake -DFILES=a.json;b.json -DOUTPUT=x.cpp -P EmbedConfigs.cmake
set(entries "")
foreach(file IN LISTS FILES)
  get_filename_component(name "${file}" NAME)
  file(READ "${file}" text)
  string(APPEND entries "      {\"${name}\", R\"config(${text})config\"},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"config/shipped.hpp\"

const std::map<std::string, std::string>& halobench::bench::shipped_configs() {
  static const std::map<std::string, std::string> configs{
${entries}  };
  return configs;
}
")
