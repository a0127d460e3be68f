#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <sstream>

#include "halobench/input_error.hpp"

namespace halobench::bench {
namespace {

std::string shell_word(const std::string& word) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-+=.,/").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

void add_run_options(CLI::App& app, RunOptions& run, bool& is_dry) {
  const auto add_repeatable = [&](const char* name, auto& values, const char* type,
                                  const char* help) {
    app.add_option_function<std::vector<std::string>>(
           name,
           [&values](const auto& given) {
             values.insert(values.end(), given.begin(), given.end());
           },
           help)
        ->type_name(type)
        ->allow_extra_args(false);
  };
  const auto add_output = [&](const char* name, std::optional<std::string>& path,
                              const char* help) {
    app.add_option_function<std::string>(
           name, [&path](const auto& given) { path = given; }, help)
        ->type_name("FILE");
  };
  app.add_option("--config", run.config, "A config file, or the name of a shipped one (quick.json)")
      ->type_name("FILE");
  add_output("--out", run.out, "The result file (a new one under results/runs/)");
  add_output("--benchmark-out,--benchmark_out", run.benchmark_out,
             "Also write Google Benchmark's JSON");
  app.add_flag("--force", run.force, "Replace output files that exist");
  app.add_flag("--check", run.check, "Verify each variant and record its digest; time nothing");
  add_repeatable("--only", run.only, "REGEX", "Keep the kind/case/variant names that match");
  add_repeatable("--skip", run.skip, "REGEX", "Drop the kind/case/variant names that match");
  add_repeatable("--set", run.set, "KEY=VALUE", "Override a parameter in every case that has it");
  app.add_flag("--dry-run", is_dry, "Print each case's boxes, memory and messages; run nothing");
}

}  // namespace

std::string RunOptions::command(int ranks) const {
  const bool has_slurm = std::getenv("SLURM_JOB_ID") != nullptr;
  std::string line = fmt::format("{} -n {} {} --config {}", has_slurm ? "srun" : "mpirun", ranks,
                                 shell_word(program), shell_word(config));
  for (const std::string& pattern : only) line += " --only " + shell_word(pattern);
  for (const std::string& pattern : skip) line += " --skip " + shell_word(pattern);
  for (const std::string& change : set) line += " --set " + shell_word(change);
  return check ? line + " --check" : line;
}

CommandLine parse_command_line(int argc, const char* const* argv) {
  using Action = CommandLine::Action;
  CommandLine parsed;
  parsed.run.program = argv[0];
  bool is_dry = false;

  CLI::App app("Times the data movement that limits GPU mesh and particle codes.", "halobench");
  app.require_subcommand(0, 1);
  app.footer("Example: halobench --config perlmutter.json --set calls=100");
  add_run_options(app, parsed.run, is_dry);
  add_run_options(*app.add_subcommand("run", "Run a config's cases (the default)"), parsed.run,
                  is_dry);
  CLI::App* report = app.add_subcommand("report", "Print the tables of result files");
  report->add_option("FILE|DIR", parsed.report_paths, "Result files, or folders of them")
      ->required();
  const CLI::App* list =
      app.add_subcommand("list", "Print the kinds, variants, parameters and configs");

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    return {Action::print_help, {}, {}, text.str()};
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see halobench --help", error.what()));
  }
  if (report->parsed() || list->parsed()) {
    if (const auto& stray = app.parse_order(); !stray.empty()) {
      throw InputError(stray.front()->get_name() + ": only run takes this option; remove it");
    }
    parsed.action = report->parsed() ? Action::report : Action::list;
  } else if (is_dry) {
    parsed.action = Action::dry_run;
  }
  return parsed;
}

}  // namespace halobench::bench
