#include "command_line.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <span>
#include <sstream>

#include "core/suite.hpp"
#include "halobench/input_error.hpp"
#include "run/build_info.hpp"
#include "suites/halo/amrex_peer.hpp"

namespace halobench::bench {
namespace {

CLI::Option* add_text(CLI::App& app, const char* name, std::optional<std::string>& value,
                      const char* type, const char* help) {
  const auto store = [&value](const std::string& given) { value = given; };
  return app.add_option_function<std::string>(name, store, help)->type_name(type);
}

void add_repeatable(CLI::App& app, const char* name, Words& values, const char* type,
                    const char* help) {
  const auto store = [&values](const Words& given) {
    values.insert(values.end(), given.begin(), given.end());
  };
  app.add_option_function<Words>(name, store, help)->type_name(type)->allow_extra_args(false);
}

/// They are checked here, as Kokkos would abort on each rank.
void add_kokkos_options(CLI::App& app, KokkosOptions& given) {
  const char* const group = "Kokkos's options";
  const auto add = [&](const std::string& name, const char* type, const char* help) {
    const auto store = [&given, name](const std::string& value) { given[name] = value; };
    return app.add_option_function<std::string>(name, store, help)->type_name(type)->group(group);
  };
  const auto add_flag = [&](const std::string& name, const char* help) {
    app.add_flag_callback(name, [&given, name] { given[name] = "1"; }, help)->group(group);
  };
  add("--kokkos-num-threads", "N", "Host threads of each rank")
      ->check(CLI::Range(1, 1 << 16).description(""));
  add("--kokkos-device-id", "N", "The GPU of every rank")
      ->check(CLI::Range(0, 1 << 16).description(""));
  add("--kokkos-map-device-id-by", "RULE", "How ranks get a GPU otherwise")
      ->check(CLI::IsMember({"mpi_rank", "random"}));
  add("--kokkos-tools-libs", "FILE", "A Kokkos tool to load");
  add("--kokkos-tools-args", "TEXT", "Its arguments");
  add_flag("--kokkos-print-configuration", "Print how Kokkos was built");
  add_flag("--kokkos-tune-internals", "Let a tool tune Kokkos's launches");
  add_flag("--kokkos-disable-warnings", "They are off already");
}

void add_columns_option(CLI::App& app, Words& columns) {
  app.add_option("--columns", columns, "The columns to show after those that name a row, or all")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("LIST");
}

void add_case_options(CLI::App& app, RunOptions& run) {
  app.add_option("--config", run.config, "A config file, or the name of a shipped one (quick.json)")
      ->type_name("FILE");
  add_repeatable(app, "--only", run.only, "REGEX", "Keep the kind/case/variant names that match");
  add_repeatable(app, "--skip", run.skip, "REGEX", "Drop the kind/case/variant names that match");
  add_repeatable(app, "--set", run.set, "KEY=VALUE",
                 "Override a parameter in every case that has it");
  add_repeatable(app, "--axis", run.axes, "KEY=V1,V2", "Run each case with each of these values");
  add_kokkos_options(app, run.kokkos);
}

void add_work_options(CLI::App& app, CommandLine& parsed) {
  RunOptions& run = parsed.run;
  add_case_options(app, run);
  app.add_flag("--check", run.check, "Verify each variant and record its digest; time nothing");
  app.add_flag("--profile", run.profile, "Add tables of time and memory by region");
  app.add_flag("--dry-run", parsed.is_dry,
               "Print each case's boxes, memory and messages; run nothing");
  add_columns_option(app, run.columns);
}

void add_run_options(CLI::App& app, CommandLine& parsed) {
  RunOptions& run = parsed.run;
  add_work_options(app, parsed);
  CLI::Option* out =
      add_text(app, "--out", run.out, "FILE", "The result file (a new one under results/runs/)");
  add_text(app, "--benchmark-out,--benchmark_out", run.benchmark_out, "FILE",
           "Also write Google Benchmark's JSON");
  CLI::Option* trace =
      add_text(app, "--trace", run.trace, "FILE", "Profile, and write a Chrome trace");
  app.add_flag("--once", run.once, "Call each variant exactly once, for Nsight Compute or rocprof")
      ->excludes(trace, "--profile");
  CLI::Option* force = app.add_flag("--force", run.force, "Replace output files that exist");
  app.add_flag("--resume", run.resume, "Keep the cases that --out holds, and run the others")
      ->needs(out)
      ->excludes(force);
}

void add_launch_options(CLI::App& app, SweepOptions& sweep, const char* ranks_help) {
  app.add_option_function<std::vector<int>>(
         "--ranks", [&sweep](const auto& given) { sweep.ranks = {given.begin(), given.end()}; },
         ranks_help)
      ->delimiter(',')
      ->check(CLI::Range(1, max_ranks).description(""))
      ->type_name("LIST");
  add_text(app, "--launcher", sweep.launcher, "NAME", "srun where there is one, else mpirun")
      ->check(CLI::IsMember({"srun", "mpirun"}));
  add_repeatable(app, "--launcher-arg", sweep.launcher_arguments, "WORD",
                 "One more argument for the launcher, as in --launcher-arg=--mpi=pmix");
  app.add_option("--step-timeout", sweep.step_timeout, "Stop a step after this long (900)")
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->type_name("SECONDS");
  add_text(app, "--site", sweep.site, "NAME", "A site profile: a file, or a shipped one");
}

void add_sweep_options(CLI::App& app, CommandLine& parsed) {
  SweepOptions& sweep = parsed.sweep;
  add_work_options(app, parsed);
  app.add_option("--out", sweep.folder, "The folder for each step's result and log")
      ->type_name("DIR");
  add_launch_options(app, sweep, "Rank counts, as in 1,4,32 (those that the config names)");
  add_text(app, "-A,--account", sweep.account, "NAME", "The batch job's account");
  add_text(app, "-q,--qos", sweep.qos, "NAME", "Its quality of service, or PBS queue");
  add_text(app, "-p,--partition", sweep.partition, "NAME", "Its partition");
  add_text(app, "-C,--constraint", sweep.constraint, "FEATURES", "The features of its nodes");
  add_text(app, "--reservation", sweep.reservation, "NAME", "Its reservation");
  add_text(app, "-t,--time", sweep.time, "TIME",
           "Its time limit (all step timeouts, within the queue's limit)");
  app.add_flag("--submit", sweep.submit, "Submit the batch script with sbatch or qsub");
  app.footer("Example: halobench sweep --config perlmutter.json --site perlmutter --out sweep");
}

void add_report_options(CLI::App& app, CommandLine& parsed) {
  app.add_option("FILE|DIR", parsed.result_paths, "Result files, or folders of them")->required();
  app.add_option("--format", parsed.format, "Markdown (the default), or a row for each record")
      ->check(CLI::IsMember({"md", "csv"}));
  add_columns_option(app, parsed.run.columns);
  app.footer("Example: halobench report sweep results/published --format csv");
}

void add_verdict_options(CLI::App& app, CompareOptions& compare, double default_threshold) {
  app.preparse_callback([&compare, default_threshold](std::size_t) {
    compare.threshold_percent = default_threshold;
  });
  const auto store = [&compare](double percent) {
    if (std::isnan(percent) || percent < 0 || percent > 1e6)
      throw CLI::ValidationError("--threshold", "use a percentage from 0 to 1000000");
    compare.threshold_percent = percent;
  };
  app.add_option_function<double>(
         "--threshold", store,
         fmt::format("A smaller change counts as none ({})", default_threshold))
      ->type_name("PERCENT");
  app.add_flag("--allow-missing", compare.allows_missing,
               "Pass even if NEW lacks a row or a time that OLD has");
}

void add_ab_options(CLI::App& app, CommandLine& parsed) {
  AbOptions& ab = parsed.ab;
  app.add_option("OLD_PROGRAM", ab.old_program, "A build of halobench")->required();
  app.add_option("NEW_PROGRAM", ab.new_program, "The same, after the change")->required();
  app.add_option("--out", parsed.sweep.folder, "The folder for the results, logs and table")
      ->required()
      ->type_name("DIR");
  app.add_option("--time-limit", ab.time_limit,
                 "Start no turn that would end after this long (600)")
      ->check(CLI::Range(1, 10'000'000).description(""))
      ->type_name("SECONDS");
  add_verdict_options(app, parsed.compare, 5);
  add_case_options(app, parsed.run);
  add_launch_options(app, parsed.sweep, "Rank counts, as in 1,4 (1)");
  app.footer("Example: halobench ab main/halobench ./halobench --config guard.json --out ab");
}

void add_compare_options(CLI::App& app, CommandLine& parsed) {
  CompareOptions& compare = parsed.compare;
  app.add_option("OLD", compare.old_path, "A result file, or a folder of several runs")->required();
  app.add_option("NEW", compare.new_path, "The same, after the change")->required();
  add_verdict_options(app, compare, 10);
  app.footer("Example: halobench compare main.json branch.json --threshold 5");
}

/// As CLI11 takes them. Numbers after `--set KEY=8` join it, as they would in AMReX's own
/// arguments.
Words arguments_in_reverse(int argc, const char* const* argv) {
  Words words;
  for (const std::string word : std::span(argv, argc).subspan(1)) {
    const bool follows_value = (words.size() > 1 && words.end()[-2] == "--set") ||
                               (!words.empty() && words.back().starts_with("--set="));
    const bool is_number = word.find_first_of("0123456789") != std::string::npos &&
                           word.find_first_not_of("-0123456789") == std::string::npos;
    if (follows_value && is_number) {
      words.back() += ' ' + word;
    } else {
      words.push_back(word);
    }
  }
  return {words.rbegin(), words.rend()};
}

}  // namespace

CommandLine parse_command_line(int argc, const char* const* argv) {
  using Action = CommandLine::Action;
  CommandLine parsed;
  parsed.run.program = argv[0];

  CLI::App app("Times the data movement that limits GPU mesh and particle codes.", "halobench");
  app.require_subcommand(0, 1);
  const auto add_command = [&](const char* name, Action action, const char* help) -> CLI::App& {
    return *app.add_subcommand(name, help)->callback([&parsed, action] { parsed.action = action; });
  };
  add_run_options(app, parsed);
  add_run_options(add_command("run", Action::run, "Run a config's cases (the default)"), parsed);
  add_sweep_options(
      add_command("sweep", Action::sweep, "Launch a step for each rank count, into one table"),
      parsed);
  add_report_options(add_command("report", Action::report, "Print the tables of result files"),
                     parsed);
  add_compare_options(
      add_command("compare", Action::compare, "Say what changed between two results"), parsed);
  add_ab_options(add_command("ab", Action::ab, "Run two builds in turn, and say what changed"),
                 parsed);
  add_command("import", Action::make_config, "Print a config for a run of an AMReX code")
      .footer("Example: halobench import chk00100 > my.json")
      ->add_option("PATH", parsed.import_path,
                   "A plotfile, checkpoint, *_H header, list of boxes or inputs file")
      ->required();
  add_command("list", Action::list, "Print the kinds, variants, parameters, configs and sites");
  add_command("schema", Action::schema, "Print a JSON Schema for configs");
  const std::string peer = amrex_version();
  app.set_version_flag("--version",
                       fmt::format("halobench {} (commit {}){}", build_info().version,
                                   build_info().commit, peer.empty() ? "" : ", with " + peer));
  app.footer(
      "Examples:\n"
      "  halobench --config perlmutter.json --set calls=100\n"
      "  halobench import chk00100 > my.json\n"
      "  halobench --config my.json --axis max_grid_size=16,32,64\n"
      "  halobench --only sum_gather --profile\n"
      "  halobench sweep --config perlmutter.json --site perlmutter --out sweep --dry-run\n"
      "  halobench compare old.json new.json");

  try {
    app.parse(arguments_in_reverse(argc, argv));
  } catch (const CLI::Success& request) {
    std::ostringstream text;
    app.exit(request, text, text);
    parsed.action = Action::print_help;
    parsed.help = text.str();
    return parsed;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see halobench --help", error.what()));
  }
  if (const auto& stray = app.parse_order(); parsed.action != Action::run && !stray.empty()) {
    throw InputError(stray.front()->get_name() +
                     ": before a command, only run takes this option; move or remove it");
  }
  return parsed;
}

}  // namespace halobench::bench
