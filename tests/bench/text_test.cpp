#include <gtest/gtest.h>

#include "core/files.hpp"
#include "core/markdown.hpp"
#include "core/units.hpp"

namespace halobench::bench {
namespace {

TEST(Units, KeepThreeDigitsAcrossTheirBoundaries) {
  EXPECT_EQ(format_seconds(4.1e-5), "41.0 µs");
  EXPECT_EQ(format_seconds(9.996e-4), "1.00 ms");
  EXPECT_EQ(format_seconds(1234), "1234 s");
  EXPECT_EQ(format_bytes(512), "512 B");
  EXPECT_EQ(format_bytes(9.996e9), "10.0 GB");
  EXPECT_EQ(format_number(0.00412), "0.004");
}

TEST(Markdown, TextStaysText) {
  EXPECT_EQ(escape("sum_old _a_ |b|\n<i>*c*"), R"(sum_old \_a\_ \|b\| \<i\>\*c\*)");
  EXPECT_EQ(code_span("a`b"), "`` a`b ``");
}

TEST(Markdown, TablesAlignByCharacterNotByByte) {
  EXPECT_EQ((MarkdownTable{{"Name", "Time"}, {{"a", "1 µs"}, {"b", "10 ms"}}}.render()),
            "| Name |  Time |\n| ---- | ----: |\n| a    |  1 µs |\n| b    | 10 ms |\n");
}

TEST(Text, DigestsAreTheFnvReferenceValues) {
  EXPECT_EQ(digest_of_bytes(""), "cbf29ce484222325");
  EXPECT_EQ(digest_of_bytes("foobar"), "85944171f73967e8");
}

}  // namespace
}  // namespace halobench::bench
