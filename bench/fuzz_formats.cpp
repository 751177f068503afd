// Mutates sample files, reads them, and writes what was read in every format. Built with sanitizers.
// usage: fuzz-formats SEED ROUNDS FOLDER FILE...   The input of each fault is saved in FOLDER.
#include <ctime>
#include <iostream>
#include <random>

#include "base/files.h"
#include "base/text.h"
#include "primavista/formats.h"
#include "score/walk.h"

namespace primavista {
namespace {

std::string mutated(std::string text, std::mt19937& random) {
  static const std::vector<std::string_view> kPieces = split(
      "0 1 3 9 64 999 65537 2147483647 -1 1e9 . % / // ( ) (3 (7:3:9 [ ] { } | :| |: [2 & (& &) > < ! \" \\ - _ ^ = , "
      "' z x Z9 "
      "[K:F#] [M:7/8] [L:1/3] [V:2] \nw:a-b\n \n%%score\t(2\n \t \n *^ *v *x *+ *- **kern *tremolo *rep *rscale:2 "
      "@@8@@ @32@ q qq r yy L J K "
      "<chord/> <grace/> <dot/> <rest/> <staff>2</staff> <backup><duration>3</duration></backup> \xFF \xC3",
      ' ');
  for (unsigned edits = 1 + random() % 6; edits > 0 && !text.empty(); --edits) {
    const unsigned kind = random() % 6;
    std::size_t at = random() % text.size();
    const std::string_view piece = kPieces[random() % kPieces.size()];
    const std::size_t from = random() % text.size(), line = text.rfind('\n', at) + 1;
    if (kind == 0) text.erase(at, 1 + random() % 4);
    if (kind == 1) text.insert(at, piece);
    if (kind == 2) text.insert(at, text.substr(from, random() % 40));
    if (kind == 3) text.erase(line, text.find('\n', at) + 1 - line);
    if (kind == 4) text.insert(line, text.substr(line, text.find('\n', at) + 1 - line));
    at = text.find_first_of("0123456789", at);
    if (kind == 5 && at != std::string::npos) text.replace(at, 1, kPieces[random() % 10]);
  }
  return text;
}

std::multiset<int> attacks_of(const std::vector<Score>& tunes) {
  std::multiset<int> keys;
  for (const Score& tune : tunes) {
    for_each_event(tune, [&](const Event& event, Place) {
      for (const Note& note : event.notes) keys.insert(note.pitch.midi());
    });
  }
  return keys;
}

// Bad input may be refused, but what we write must be read back with every note. Returns the fault, if any.
std::string try_all(const std::string& text, Format format, int& read) {
  validate(text, format);
  std::vector<Score> tunes;
  std::vector<std::pair<Format, std::string>> outputs;
  try {
    tunes = read_scores(text, format);
    ++read;
    for (const Format to : {Format::kern, Format::musicxml, Format::abc, Format::midi})
      outputs.emplace_back(to, write_scores(tunes, to));
    write_reduced_kern(tunes[0]);
  } catch (const Error&) {
    return "";
  }
  for (const auto& [to, output] : outputs) {
    if (to == Format::musicxml && contains(output, "<duration>0<")) return "a duration is 0";
    try {
      losses_in(tunes[0], to);
      if (to != Format::midi && !std::ranges::includes(attacks_of(read_scores(output, to)), attacks_of(tunes)))
        return concat("notes are lost in ", extension_of(to));
    } catch (const Error& error) {
      return concat("our ", extension_of(to), " is refused: ", error.what());
    }
  }
  return "";
}

}  // namespace
}  // namespace primavista

int main(int argc, char** argv) try {
  using namespace primavista;
  if (argc < 5) throw Error("usage: fuzz-formats SEED ROUNDS FOLDER FILE...");
  const std::vector<std::filesystem::path> files(argv + 4, argv + argc);
  const std::filesystem::path folder = argv[3];
  const int seed = std::stoi(argv[1]), rounds = std::stoi(argv[2]);
  std::mt19937 random(seed);
  int read = 0, faults = 0;
  for (int round = 0; round < rounds; ++round) {
    const std::filesystem::path& file = files[random() % files.size()];
    const std::string text = mutated(read_file(file), random);
    const auto saved = [&](const std::string& name) { return folder / (name + file.extension().string()); };
    write_file(saved("latest"), text);
    const std::clock_t start = std::clock();
    std::string fault = try_all(text, format_of(file), read);
    if (std::clock() - start > 5 * CLOCKS_PER_SEC) fault += " slow";
    if (fault.empty()) continue;
    write_file(saved(concat(seed, '-', round)), text);
    std::cerr << saved(concat(seed, '-', round)).string() << ": " << fault << '\n';
    ++faults;
  }
  std::cout << rounds << " inputs, " << read << " read, " << faults << " faults\n";
  return faults > 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
