#include <iomanip>
#include <map>
#include <nlohmann/json.hpp>

#include "base/numbers.h"
#include "base/parallel.h"
#include "base/text.h"
#include "commands.h"
#include "primavista/formats.h"
#include "primavista/metrics.h"

namespace primavista {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

struct EvalArguments {
  fs::path truth;
  fs::path prediction;
  std::vector<std::string> metrics;
  bool json = false;
};

struct Item {
  fs::path truth;
  fs::path prediction = {};           // Empty if there is none.
  std::optional<Errors> errors = {};  // None if the truth is unreadable.
  std::string trouble = {};
};

std::vector<fs::path> scores_in(const fs::path& folder) {
  std::vector<fs::path> paths;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    try {
      if (format_of(entry.path()) != Format::midi && !entry.path().filename().string().starts_with('.'))
        paths.push_back(entry.path());
    } catch (const Error&) {
      continue;  // Images and notes may lie beside the scores.
    }
  }
  std::ranges::sort(paths);
  return paths;
}

// By stem; a prediction in the truth's own format comes first.
std::vector<Item> pair_files(const fs::path& truth, const fs::path& prediction) {
  if (!fs::is_directory(prediction)) {
    if (fs::is_directory(truth)) throw CLI::ValidationError("The truth is a folder, so the prediction must be one.");
    return {{truth, prediction}};
  }
  std::multimap<fs::path, fs::path> predictions;
  for (const fs::path& path : scores_in(prediction)) predictions.emplace(path.stem(), path);
  std::vector<Item> items;
  for (const fs::path& path : fs::is_directory(truth) ? scores_in(truth) : std::vector{truth}) {
    Item& item = items.emplace_back(path);
    for (auto [found, end] = predictions.equal_range(path.stem()); found != end; ++found) {
      if (item.prediction.empty() || format_of(found->second) == format_of(path)) item.prediction = found->second;
    }
  }
  if (items.empty()) throw Error(concat("There are no scores in ", truth.string(), "."));
  return items;
}

void measure(Item& item, Metrics wanted) {
  try {
    const Score truth = read_score(item.truth);
    Score prediction;
    try {
      if (item.prediction.empty()) throw Error(concat("There is no prediction for ", item.truth.string(), "."));
      prediction = read_score(item.prediction);
    } catch (const Error& error) {
      item.trouble = concat(error.what(), " It counts as an empty score.");
    }
    item.errors = compare(truth, prediction, wanted);
    if (item.errors->measured != wanted) {
      item.trouble = concat("No TEDn for ", item.truth.string(), ": a tree has more than ", kMostTreeNodes,
                            " nodes. Compare page by page.");
    }
  } catch (const Error& error) {
    item.trouble = concat(error.what(), " It is left out.");
  }
}

double rounded(double percent) { return std::round(100 * percent) / 100; }

Json figures(const Errors& errors, Metrics wanted) {
  Json json = Json::object();
  for (std::size_t i = 0; i < kMetricNames.size(); ++i) {
    if (wanted[i]) json[kMetricNames[i]] = errors.measured[i] ? Json(rounded(errors.counts[i].percent())) : Json();
  }
  if (json.contains("pitch")) json["pitch_accuracy"] = rounded(100 - errors[Metric::pitch].percent());
  return json;
}

Json breakdown(const Errors& errors) {
  Json json = Json::object();
  for (std::size_t i = 0; i < kSymbolKindNames.size(); ++i) {
    const ErrorCount& count = errors.by_kind[i];
    if (count.size == 0) continue;
    const ErrorCount share{count.edits, errors[Metric::omr_ned].size};
    json[kSymbolKindNames[i]] = {{"edits", count.edits},
                                 {"symbols", count.size},
                                 {"error", rounded(count.percent())},
                                 {"points", rounded(share.percent())}};
  }
  return json;
}

// An object of rows, each an object of numbers.
void print_table(const std::string& corner, const Json& rows) {
  int width = count_of(corner);
  for (const auto& [name, row] : rows.items()) width = std::max(width, count_of(name));
  const auto print_row = [&](const std::string& name, const Json& row, bool heading) {
    std::cout << std::left << std::setw(width) << name << std::right << std::fixed << std::setprecision(2);
    for (const auto& [key, value] : row.items()) {
      std::cout << std::setw(std::max(6, count_of(key)) + 2);
      if (value.is_number_float() && !heading) {
        std::cout << value.get<double>();
      } else {
        std::cout << (heading ? key : value.is_null() ? "-" : value.dump());
      }
    }
    std::cout << '\n';
  };
  print_row(corner, rows.front(), true);
  for (const auto& [name, row] : rows.items()) print_row(name, row, false);
}

void evaluate(const EvalArguments& arguments) {
  Metrics wanted;
  for (std::size_t i = 0; i < kMetricNames.size(); ++i)
    wanted[i] = arguments.metrics.empty() || std::ranges::count(arguments.metrics, kMetricNames[i]) > 0;
  std::vector<Item> items = pair_files(arguments.truth, arguments.prediction);
  parallel_for(count_of(items), core_count(), [&](int index) { measure(items[index], wanted); });

  Errors total{wanted, {}, {}};
  Json rows = Json::object();
  for (const Item& item : items) {
    if (!item.trouble.empty()) std::cerr << item.trouble << '\n';
    if (!item.errors) continue;
    total += *item.errors;
    rows[item.truth.filename().string()] = figures(*item.errors, wanted);
  }
  if (rows.empty()) throw CLI::RuntimeError(kFailed);
  const bool complete = rows.size() == items.size();
  const Json kinds = breakdown(total);
  if (arguments.json) {
    Json json = figures(total, wanted);
    json["items"] = rows.size();
    if (json.contains("omr_ned")) json["omr_ned_by_kind"] = kinds;
    json["per_item"] = rows;
    std::cout << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
  } else {
    if (rows.size() > 1) rows["all"] = figures(total, wanted);
    print_table("per cent", rows);
    std::cout << (kinds.empty() ? "" : "\n");
    if (!kinds.empty()) print_table("omr_ned by kind", kinds);
  }
  if (!complete) throw CLI::RuntimeError(kPartlyRead);
}

}  // namespace

void add_eval_command(CLI::App& app) {
  const auto arguments = std::make_shared<EvalArguments>();
  CLI::App* command = app.add_subcommand("eval", "Measure how far transcriptions are from the truth");
  command->add_option("truth", arguments->truth, "A score, or a folder of them")->required()->check(CLI::ExistingPath);
  command->add_option("prediction", arguments->prediction, "The same; files in folders are paired by stem")
      ->required()
      ->check(CLI::ExistingPath);
  command->add_option("--metrics", arguments->metrics, "Only these, with commas between; tedn is by far the slowest")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(std::vector<std::string>(kMetricNames.begin(), kMetricNames.end())));
  command->add_flag("--json", arguments->json, "Print JSON instead of tables");
  command->callback([arguments] { evaluate(*arguments); });
}

}  // namespace primavista
