#include <string_view>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Get_library_version(char* version, int* length) {
  constexpr std::string_view name = "MPI VERSION    : CRAY MPICH version 8.1.30.8\n";
  *length = static_cast<int>(name.copy(version, name.size()));
  version[*length] = '\0';
  return 0;
}
