#include <gtest/gtest.h>

#include <utility>

#include "scores.h"
#include "synth/random.h"
#include "words/blots.h"
#include "words/place_words.h"

namespace primavista {
namespace {

constexpr float kSpace = 10, kMiddle = 300, kLetterWidth = 9;
constexpr float kUnder = kMiddle + 5 * kSpace, kOver = kMiddle - 4 * kSpace;

// One staff, on which quarter note n stands at x_of(n), and text that is said to have been read around it.
class Sketch {
 public:
  explicit Sketch(const std::string& abc) {
    Score& score = result_.score = read_score("X:1\nM:4/4\nL:1/4\nK:C\n" + abc + "\n", Format::abc);
    for_each_event(score, [&](Event& event, Place place) {
      const float x = x_of(4 * (place.bar + event.onset.value()));
      event.region = {0, x - 6, kMiddle - 5, x + 6, kMiddle + 5};
      for (Note& note : event.notes) note.region = event.region;
      score.bars[place.bar].staves[0].region = {0, x_of(4 * place.bar) - 15, kMiddle - 20, x_of(4 * place.bar + 4) - 15,
                                                kMiddle + 20};
    });
    result_.pieces = {{0}};
    const float right = x_of(4 * count_of(score.bars));
    words_ = {{{{{0, kMiddle, kSpace, 1}, {right, kMiddle, kSpace, 1}}, 50, right}}, {0}, {""}, {}};
  }

  static float x_of(double quarters) { return static_cast<float>(100 + 40 * quarters); }

  // Centred on a beat. A bar marks where the network saw a syllable begin without a hyphen.
  Sketch& print(std::u32string_view text, double beat, float baseline, TextKind kind, float size = 15,
                float chance = 1) {
    Phrase phrase;
    float starts = 0;
    for (const char32_t code : text) {
      if (code != '|')
        phrase.letters.push_back(
            {code, kLetterWidth * static_cast<float>(phrase.letters.size()), baseline, size, chance, 0, starts});
      starts = code == '|' ? 0.7F : 0;
    }
    const float shift = x_of(beat) - phrase.letters.back().x / 2;
    for (Letter& letter : phrase.letters) {
      letter.x += shift;
      letter.kinds[static_cast<std::size_t>(kind)] = 1;
    }
    words_.phrases.push_back(phrase);
    return *this;
  }

  // One piece of text for each beat; an empty one prints nothing.
  Sketch& row(const std::vector<std::u32string>& texts, float baseline, TextKind kind) {
    for (int beat = 0; beat < count_of(texts); ++beat) {
      if (!texts[beat].empty()) print(texts[beat], beat, baseline, kind);
    }
    return *this;
  }
  Sketch& verse(const std::vector<std::u32string>& texts, float baseline = kUnder) {
    return row(texts, baseline, TextKind::lyric);
  }
  Sketch& chords(const std::vector<std::u32string>& texts) { return row(texts, kOver, TextKind::chord); }

  Score score() const {
    Transcription result = result_;
    place_words(result, std::array{&words_});
    return result.score;
  }

 private:
  Transcription result_;
  SheetWords words_;
};

// A word for each note: "*" if it has no syllable.
std::string lyrics_of(const Score& score, int verse = 1) {
  std::string text;
  for_each_event(score, [&](const Event& event, Place place) {
    if (event.is_rest() || place.staff > 0) return;
    const auto own = std::ranges::find(event.lyrics, verse, &Syllable::verse);
    text += own == event.lyrics.end() ? "* "
                                      : concat(own->hyphen_before ? "-" : "", own->text,
                                               own->hyphen_after ? "- "
                                               : own->extended   ? "_ "
                                                                 : " ");
  });
  return std::string(trim(text));
}

// Each with its time from the start, in quarters.
std::string directions_of(const Score& score, Direction::Kind kind) {
  std::string text;
  Fraction start;
  for (const Bar& bar : score.bars) {
    for (const Direction& direction : bar.staves[0].directions) {
      if (direction.kind == kind) text += concat(direction.text, '@', text_of((start + direction.onset) * 4), ' ');
    }
    start = start + bar.length;
  }
  return std::string(trim(text));
}
std::string chords_of(const Score& score) { return directions_of(score, Direction::Kind::chord_symbol); }
std::string words_of(const Score& score) { return directions_of(score, Direction::Kind::words); }

TEST(Lyrics, SyllablesKeepTheirNotesHyphensAndVerses) {
  const Score score = Sketch("C D (E F) | G z A B |]")
                          .verse({U"Ü-", U"ber", U"all,_", U"", U"ja", U"", U"so", U"süß"})
                          .verse({U"Là-", U"bas", U"fo-", U"", U"rêt", U"", U"d'é-", U"té"}, kUnder + 22)
                          .score();
  EXPECT_EQ(lyrics_of(score), "Ü- -ber all,_ * ja so süß");
  EXPECT_EQ(lyrics_of(score, 2), "Là- -bas fo- * -rêt d'é- -té");
}

TEST(Lyrics, AWordWithoutItsHyphenIsSharedAmongItsNotes) {
  const Score score =
      Sketch("C D E F |]").verse({U"so", U"", U"", U"-bar"}).print(U"wun|der", 1.5, kUnder, TextKind::lyric).score();
  EXPECT_EQ(lyrics_of(score), "so wun- -der- -bar");
}

TEST(Lyrics, TwoWordsMayShareANote) {
  EXPECT_EQ(lyrics_of(Sketch("C D E F |]").verse({U"com-", U"me un", U"oi-", U"seau"}).score()),
            "com- -me un oi- -seau");
}

TEST(Lyrics, APrintedNumberStaysWithItsSyllable) {
  const Score score = Sketch("C D E F |]").verse({U"3. And", U"so", U"we", U"sing"}).score();
  EXPECT_EQ(lyrics_of(score), "3. And so we sing");
}

TEST(Lyrics, MayStandAboveTheirStaff) {
  EXPECT_EQ(lyrics_of(Sketch("C D E F |]").verse({U"and", U"so", U"we", U"sing"}, kOver).score()), "and so we sing");
}

TEST(Lyrics, ProseUnderAStaffIsNotSung) {
  const Score score = Sketch("C4 | D4 |]").print(U"as it was sung in the old days", 3, kUnder, TextKind::lyric).score();
  EXPECT_EQ(lyrics_of(score), "* *");
}

TEST(ChordSymbols, AreSpelledInAscii) {
  EXPECT_EQ(chords_of(Sketch("C D E F |]").chords({U"F♯m7", U"B♭", U"", U"C/E"}).score()), "F#m7@0 Bb@1 C/E@3");
}

TEST(ChordSymbols, WhereThereIsHThenBIsFlat) {
  EXPECT_EQ(chords_of(Sketch("C D E F |]").chords({U"Hm", U"B", U"G/H", U"B♭"}).score()), "Bm@0 Bb@1 G/B@2 Bb@3");
}

TEST(ChordSymbols, MayChangeDuringANote) {
  EXPECT_EQ(chords_of(Sketch("C4 |]").chords({U"C", U"", U"G7"}).score()), "C@0 G7@2");
}

TEST(ChordSymbols, RehearsalLettersAreNone) {
  EXPECT_EQ(chords_of(Sketch("C4 | D4 |]").chords({U"A", U"", U"", U"", U"B"}).score()), "");
}

TEST(Directions, AMetronomeMarkBecomesTheTempo) {
  const Score score = Sketch("C D E F |]").print(U"Très vif (♩. = 120)", 2, kOver, TextKind::direction).score();
  EXPECT_EQ(score.bars[0].tempo, (Tempo{{3, 8}, 120}));
  EXPECT_EQ(words_of(score), "Très vif@0");
}

TEST(ChordSymbols, FingeringsThatLookLikeOneLetterAreNone) {
  EXPECT_EQ(chords_of(Sketch("C D E F |]").chords({U"A", U"", U"A", U"A"}).score()), "");
}

TEST(Directions, ADoubtfulWordIsMendedOrLeftOut) {
  const auto read = [](std::u32string_view text, float chance) {
    return words_of(Sketch("C4 |]").print(text, 0, kUnder, TextKind::direction, 15, chance).score());
  };
  EXPECT_EQ(read(U"eresc.", 0.85F), "cresc.@0");
  EXPECT_EQ(read(U"Dimn.", 0.85F), "Dimin.@0");
  EXPECT_EQ(read(U"tempi", 1), "tempi@0");
  EXPECT_EQ(read(U"Moclre", 0.85F), "");
}

TEST(Directions, DynamicsAndDashesAreLeftOut) {
  EXPECT_EQ(words_of(Sketch("C D E F |]").print(U"pp cresc. - -", 1.6, kUnder, TextKind::direction).score()),
            "cresc.@1");
}

TEST(Headings, TheLargestCentredTextIsTheTitle) {
  const Score score = Sketch("C4 | D4 | E4 | F4 |]")
                          .print(U"The Blackbird", 7.4, 150, TextKind::name, 24)
                          .print(U"A set dance", 7.4, 180, TextKind::name)
                          .print(U"Op. 3", 15, 190, TextKind::name)
                          .print(U"Traditional", 14.6, 215, TextKind::name)
                          .score();
  EXPECT_EQ(score.title, "The Blackbird");
  EXPECT_EQ(score.composer, "Traditional");
  EXPECT_EQ(words_of(score), "");
}

TEST(Headings, NoTitleIsBetterThanADoubtfulOrAForeignOne) {
  const auto title = [](std::u32string_view text, float chance) {
    return Sketch("C4 | D4 | E4 | F4 |]")
        .print(text, 7.4, 150, TextKind::name, 24, chance)
        .print(U"A subtitle", 7.4, 180, TextKind::name)
        .score()
        .title;
  };
  EXPECT_EQ(title(U"Tbe Blaokbird", 0.7F), "");
  EXPECT_EQ(title(U"\uFFFDo\uFFFDa", 1), "");
}

// Flooding from each pixel is the plain twin of joining runs.
TEST(Blots, AreWhatFloodingFinds) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    Image ink(50, 30);
    for (std::uint8_t& value : ink.values) value = random.chance(0.02 * seed) ? 255 : 0;
    std::multiset<int> found, flooded;
    for (const Blot& blot : find_blots(ink)) found.insert(blot.area);
    const std::function<int(int, int)> flood = [&](int x, int y) {
      if (x < 0 || y < 0 || x >= ink.width || y >= ink.height || std::exchange(ink.at(x, y), 0) == 0) return 0;
      int area = 1;
      for (int i = 0; i < 9; ++i) area += flood(x + i % 3 - 1, y + i / 3 - 1);
      return area;
    };
    for (int i = 0; i < count_of(ink.values); ++i) flooded.insert(flood(i % ink.width, i / ink.width));
    flooded.erase(0);
    EXPECT_EQ(found, flooded) << seed;
  }
}

Transcription read_page(const std::filesystem::path& page, const ReadOptions& options = {}) {
  static const Reader kReader(kRoot / "models/primavista.model", kRoot / "models/words.model");
  return kReader.read(ImageFile(kRoot / page).load(), options);
}

TEST(Words, ReadsAPageOfTwoTunes) {
  const std::vector<Score> tunes = split_into_pieces(read_page("tests/words_page.png"));
  ASSERT_EQ(tunes.size(), 2);
  EXPECT_EQ(tunes[0].title, "Chanson de l'été");
  EXPECT_EQ(tunes[0].composer, "Traditionnel");
  EXPECT_EQ(tunes[0].parts[0].name, "Soprano");
  EXPECT_EQ(tunes[0].bars[0].tempo, (Tempo{{1, 4}, 96}));
  EXPECT_EQ(words_of(tunes[0]), "Allegretto@0 rit.@30");
  EXPECT_EQ(chords_of(tunes[0]), "F@0 Bb@3 C7@6 F/A@9 Gm@12 F#dim@15 Gm7@18 C@21 Dm@24 Ebmaj7@27 C7@30 F@33");
  EXPECT_EQ(lyrics_of(tunes[0]),
            "1. Le so- -leil bril- -le sur la fo- -rêt, l'é- -té re- -vient dé- -jà dans les prés,_ * com- -me un cœur "
            "lé- -ger qui chan- -te au loin.");
  EXPECT_EQ(lyrics_of(tunes[0], 2),
            "2. Schö- -ne Ge- -sän- -ge klin- -gen im Wald, ü- -ber die grü- -ne Wie- -se her- -ab,_ * bis in den Mor- "
            "-gen, still und so süß.");
  EXPECT_EQ(tunes[1].title, "Waltz for a Rainy Day");
  EXPECT_EQ(chords_of(tunes[1]), "D@0 Bm@3 Em@6 A7@9 D@12 Bb@15 A@18 D@21");
}

TEST(Words, AreTheSameOnAnyNumberOfThreads) {
  const auto on = [](int threads) {
    return write_score(read_page("tests/words_page.png", {threads}).score, Format::musicxml);
  };
  EXPECT_EQ(on(1), on(3));
}

TEST(Words, NoTextNeedsNoModelAndChangesNoNote) {
  const Reader reader(kRoot / "models/primavista.model", kRoot / "models/absent");
  const Score plain = reader.read(ImageFile(kRoot / "tests/words_page.png").load(), {.text = false}).score;
  EXPECT_EQ(plain.title + chords_of(plain) + words_of(plain), "");
  EXPECT_EQ(notes_of(plain), notes_of(read_page("tests/words_page.png").score));
}

TEST(Words, NoneAreInventedOnAPageOfNotes) {
  const Score score = read_page("examples/minuet.png").score;
  EXPECT_EQ(score.title + score.composer + chords_of(score) + words_of(score), "");
  EXPECT_EQ(lyrics_of(score).find_first_not_of("* "), std::string::npos);
}

}  // namespace
}  // namespace primavista
