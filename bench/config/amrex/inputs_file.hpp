#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "config/amrex/run_folder.hpp"

namespace halobench::bench {

/// The definitions of an AMReX inputs file, with those of the files that it includes. Of several
/// with one name, the last counts. Its members throw InputError, naming the key.
class InputsFile {
 public:
  InputsFile(const std::filesystem::path& path, const FileReader& read);

  /// Whether `text` has a line such as `amr.n_cell = 8` or `FILE = base`.
  static bool has_definitions(const std::string& text);

  /// The keys whose last part is `name`.
  [[nodiscard]] std::vector<std::string> keys_named(const std::string& name) const;
  /// Empty if the key is not defined.
  [[nodiscard]] std::vector<std::string> words(const std::string& key) const;
  /// Each is a whole number, true, false, or the name of a constant that is one.
  [[nodiscard]] std::vector<int> integers(const std::string& key) const;

 private:
  struct Definition {
    std::vector<std::string> words;
    bool is_conditional = false;  ///< under an #if, which only AMReX's build can decide
  };

  void include(const std::filesystem::path& path, const FileReader& read, bool is_conditional);
  void define(const std::string& key, Definition definition, const std::filesystem::path& folder,
              const FileReader& read);
  [[nodiscard]] std::optional<int> evaluate(const std::string& word, const std::string& key,
                                            int depth) const;

  std::map<std::string, Definition> definitions_;
  int files_read_ = 0;
};

}  // namespace halobench::bench
