#include <CLI/CLI.hpp>
#include <iostream>

#include "base/archive.h"
#include "commands.h"
#include "engrave/corpus.h"
#include "engrave/engraver.h"
#include "engrave/fonts.h"
#include "engrave/ink_masks.h"
#include "engrave/pen_strokes.h"
#include "engrave/words_corpus.h"
#include "platform/png.h"
#include "primavista/formats.h"
#include "synth/contact_sheet.h"
#include "synth/pages.h"
#include "synth/words_sample.h"
#include "tune/pairs.h"

namespace primavista {

void add_synth_command(CLI::App& app) {
  struct Options {
    CorpusOptions corpus;
    PairOptions pairs;
    std::vector<std::filesystem::path> fonts, handwriting;
    std::filesystem::path sheet, words;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("synth", "Engrave a corpus into a stock that samples are drawn from");
  command->add_option("stock", options->corpus.stock, "The stock folder, which is made or added to")->required();
  CLI::Option* corpus =
      command->add_option("--corpus", options->corpus.scores, "Files or folders of **kern, MusicXML and ABC")
          ->check(CLI::ExistingPath);
  CLI::Option* fonts = command->add_option("--fonts", options->fonts, "Files or folders of SMuFL and text fonts")
                           ->check(CLI::ExistingPath);
  command->add_option("--handwriting", options->handwriting, "Folders of HOMUS pen strokes or MUSCIMA++ masks")
      ->check(CLI::ExistingDirectory)
      ->needs(fonts);
  command->add_option("--density", options->corpus.density, "Scales the number of excerpts from each score")
      ->check(CLI::Range(0.0, 20.0))
      ->capture_default_str();
  command->add_option("--seed", options->corpus.seed, "Another seed gives other excerpts and samples")
      ->capture_default_str();
  command->add_option("--sheet", options->sheet, "Write a PNG of samples with their labels drawn on");
  command
      ->add_option("--words", options->words,
                   "Make the line reader's stock instead, from --corpus and this folder of scripts/words-sources")
      ->check(CLI::ExistingDirectory)
      ->excludes(fonts);
  CLI::Option* pairs =
      command
          ->add_option("--pairs", options->pairs.folder,
                       "Instead of engravings, write images and their text, as a Hugging Face image folder")
          ->needs(corpus);
  command->add_option("--count", options->pairs.count, "Of pairs")
      ->check(CLI::PositiveNumber)
      ->needs(pairs)
      ->capture_default_str();
  command
      ->add_option_function<std::string>(
          "--format",
          [options](const std::string& name) { options->pairs.format = format_named(name).value_or(Format::kern); },
          "Of their text; the default is kern")
      ->check(CLI::IsMember({"kern", "abc", "musicxml"}))
      ->needs(pairs);
  command->add_option("--handwritten", options->pairs.handwritten, "Their share that is handwritten")
      ->check(CLI::Range(0.0, 1.0))
      ->needs(pairs)
      ->capture_default_str();
  command->add_flag("--held-out", options->pairs.held_out_only, "Take only works that are never trained on")
      ->needs(pairs);
  command->callback([options] {
    const std::filesystem::path& stock = options->corpus.stock;
    std::filesystem::create_directories(stock);
    if (!options->words.empty()) {
      const std::filesystem::path file = stock / WordsStock::kName;
      if (!options->corpus.scores.empty()) save_archive(file, gather_words(options->words, options->corpus.scores));
      if (!options->sheet.empty())
        save_png(options->sheet, draw_line_sheet(load_archive<WordsStock>(file), options->corpus.seed));
      return;
    }
    if (!options->fonts.empty()) {
      TypefaceFile file{load_typefaces(find_files(options->fonts, {".otf", ".ttf"}))};
      std::ranges::move(load_writers(find_files(options->handwriting, {".txt"})), std::back_inserter(file.typefaces));
      std::ranges::move(load_inked_writers(find_files(options->handwriting, {".xml"})),
                        std::back_inserter(file.typefaces));
      save_archive(stock / TypefaceFile::kName, file);
      std::cerr << file.typefaces.size() << " fonts and hands loaded\n";
    }
    if (!options->pairs.folder.empty()) {
      std::cerr << write_pairs(options->pairs, stock, options->corpus.scores, options->corpus.seed)
                << " pairs written\n";
    } else if (!options->corpus.scores.empty()) {
      int engraved = 0;
      engrave_corpus(options->corpus, [&](const std::filesystem::path& score, bool succeeded) {
        if (!succeeded) std::cerr << "Skipped " << score.string() << ": it could not be read or engraved.\n";
        if (succeeded && ++engraved % 200 == 0) std::cerr << engraved << " scores engraved\n";
      });
      std::cerr << engraved << " scores engraved in all\n";
    }
    if (!options->sheet.empty())
      save_png(options->sheet, draw_contact_sheet(load_stock(stock), 10, options->corpus.seed));
  });
}

void add_engrave_command(CLI::App& app) {
  struct Options {
    std::filesystem::path score, page;
    std::vector<std::filesystem::path> fonts;
  };
  const auto options = std::make_shared<Options>();
  CLI::App* command = app.add_subcommand("engrave", "Draw a short score as one clean page");
  command->add_option("score", options->score, "A **kern or MusicXML file")->required();
  command->add_option("-o,--output", options->page, "The PNG to write")->required();
  command->add_option("--fonts", options->fonts, "A SMuFL font and text fonts")->required()->check(CLI::ExistingPath);
  command->callback([options] {
    const std::vector<Typeface> typefaces = load_typefaces(find_files(options->fonts, {".otf", ".ttf"}));
    save_png(options->page, draw_page(Engraver().engrave(read_score(options->score), nullptr), typefaces));
  });
}

}  // namespace primavista
