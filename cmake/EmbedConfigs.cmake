# cmake -Dconfigs=a.json;b.json -Dsites=c.json -DOUTPUT=x.cpp -P EmbedConfigs.cmake
set(source "#include \"core/files.hpp\"\n")
foreach(group configs sites)
  string(APPEND source "\nconst halobench::bench::ShippedFiles& halobench::bench::shipped_${group}() {
  static const ShippedFiles files{\n")
  foreach(file IN LISTS ${group})
    get_filename_component(name "${file}" NAME)
    file(READ "${file}" text)
    string(APPEND source "      {\"${name}\", R\"config(${text})config\"},\n")
  endforeach()
  string(APPEND source "  };\n  return files;\n}\n")
endforeach()
file(WRITE "${OUTPUT}" "${source}")
