#include <gtest/gtest.h>

#include "core/files.hpp"
#include "core/registry.hpp"
#include "report/report.hpp"
#include "results/result_file.hpp"
#include "results/work_keys.hpp"

namespace halobench::bench {
namespace {

namespace fs = std::filesystem;

fs::path root() {
  return fs::path(__FILE__).parent_path() / "../..";
}

TEST(Result, EveryStoredValueSurvivesReadingAndWriting) {
  std::vector<fs::path> files{root() / "tests/data/schema_1.json",
                              root() / "tests/fuzz/seeds/result/profiled.json"};
  for (const char* folder : {"results/epyc-2-cores", "results/zen3-2-cores",
                             "results/zen5-deposits", "results/published"})
    std::ranges::copy(result_files_in(root() / folder), std::back_inserter(files));
  ASSERT_GT(files.size(), 10U);
  for (const fs::path& file : files) {
    const std::string text = read_file(file, 16);
    const auto written = nlohmann::json::parse(ResultText().of(parse_result(text)));
    // A later release may add keys. Gauges timed other kernels, so they are no part of a result.
    for (const auto& change : nlohmann::json::diff(nlohmann::json::parse(text), written)) {
      const std::string path = change["path"];
      ASSERT_TRUE(change["op"] == "add" || path.ends_with("/gauges")) << file << path;
    }
  }
}

/// One record, of a kind whose parameter "size" has this default.
Result with_default(const Json& size, const Json& parameters) {
  Result result{
      .kinds = {{"kind", {.defaults = size.is_null() ? Json::object() : Json{{"size", size}}}}}};
  result.records.push_back({{"kind", "case", parameters}});
  return result;
}

TEST(WorkKeys, ANewParameterMatchesAtItsDefaultButAChangedDefaultDoesNot) {
  const std::array results{with_default({}, Json::object()), with_default(1, {{"size", 1}}),
                           with_default(2, {{"size", 2}})};
  WorkKeys keys;
  keys.add(results);
  EXPECT_EQ(keys.of(results[0].records[0]), keys.of(results[1].records[0]));
  EXPECT_NE(keys.of(results[1].records[0]), keys.of(results[2].records[0]));
}

TEST(Result, AsynchronousAllocationIsNotedUnderTheTable) {
  std::array results{read_result(root() / "tests/data/schema_1.json")};
  EXPECT_EQ(render_results(results).find("asynchronously"), std::string::npos);
  results[0].context.machine = Machine{.allocates_asynchronously = true};
  EXPECT_NE(render_results(results).find("asynchronously"), std::string::npos);
}

TEST(Registry, RefusesANameThatIsTaken) {
  EXPECT_THROW(add_variant("halo", {"fill", ""}), std::logic_error);
  EXPECT_THROW(register_suite(suites().front()), std::logic_error);
  EXPECT_THROW(register_suite({"new", "", {{"calls", Type::integer, 1, ""}}, {}, {}, {}}),
               std::logic_error);
}

}  // namespace
}  // namespace halobench::bench
