// The stored form of a group. The sample is of a DrilledCamp. It must open for ever, so never write it again.
#include <gmock/gmock.h>

#include <cstdlib>

#include "streaming/camp.hpp"
#include "support/forgery.hpp"

namespace formic::testing {
namespace {

using ::testing::HasSubstr;

std::string text_of(const Bytes& bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

class GroupBytes : public ::testing::Test, protected DrilledCamp {
protected:
    Result<LoadedGroup> load(std::string_view file) {
        return world.load_group(std::as_bytes(std::span(file)));
    }
    std::string load_refusal(std::string_view file) {
        const Bytes before = *world.save_bytes();
        std::string message = refusal(load(file));
        EXPECT_EQ(*world.save_bytes(), before);
        return message;
    }

    const std::string whole = text_of(*world.save_group(agents));
};

TEST_F(GroupBytes, OfVersion1GoOnAsTheirWorldDid) {
    const std::string sample = contents_of(camp_path("version1.group"));
    Camp later;
    later.tick(1, 60);
    const auto loaded = later.world.load_group(std::as_bytes(std::span(sample)));
    ASSERT_EQ(refusal(loaded), "");
    EXPECT_EQ(loaded->before, agents);
    later.agents = loaded->agents;
    EXPECT_EQ(later.raiders.status(later.agents[2]), AgentStatus::Paused);
    EXPECT_EQ(later.raiders.status(later.agents[4]), AgentStatus::Faulted);
    EXPECT_EQ(later.future(), future());
}

TEST_F(GroupBytes, AreToldFromOtherFiles) {
    EXPECT_THAT(load_refusal(""), HasSubstr("this is empty, and not a saved group"));
    EXPECT_THAT(load_refusal("behavior: wolf"), HasSubstr("this is not a Formic saved group"));
    EXPECT_THAT(load_refusal(text_of(*world.save_bytes())), HasSubstr("this is a save, not a saved group"));
    EXPECT_THAT(refusal(world.load_bytes(std::as_bytes(std::span(whole)))),
                HasSubstr("this is a saved group, not a save"));
    std::string newer = whole;
    newer[8] = 2;
    EXPECT_THAT(load_refusal(newer), HasSubstr("the saved group is from a newer Formic"));
}

TEST_F(GroupBytes, ThatAreCutShortOrDamagedAreRefused) {
    for (std::size_t size = 1; size < whole.size(); size += 37)
        EXPECT_THAT(load_refusal(whole.substr(0, size)), HasSubstr("the saved group is cut short")) << size;
    for (std::size_t place = runtime::signature_bytes; place < whole.size(); place += 41) {
        std::string damaged = whole;
        damaged[place] ^= 4;
        EXPECT_THAT(load_refusal(damaged), HasSubstr("the saved group is damaged")) << place;
    }
    EXPECT_THAT(load_refusal(whole + "x"), HasSubstr("the saved group is damaged"));
}

TEST_F(GroupBytes, WithTheRightChecksumsAndWrongContentsAreRefusedOrRun) {
    const Forgery original(whole);
    const std::uint64_t before = world.hash();
    Snapshot snapshot;
    *world.snapshot(snapshot);
    std::size_t refused = 0;
    const std::size_t stride = std::getenv("FORMIC_SEEDS") != nullptr ? 1 : 7;
    for (std::size_t place = 0; place < original.bodies[0].size(); place += stride) {
        Forgery forgery = original;
        char& byte = forgery.bodies[0][place];
        byte = static_cast<char>(byte + (place % 2 == 0 ? 1 : -1));
        const auto loaded = load(forgery.file());
        if (!loaded) {
            ++refused;
            ASSERT_EQ(world.hash(), before) << place;
            continue;
        }
        tick(2, 0.75);
        ASSERT_EQ(refusal(world.remove_group(loaded->agents)), "") << place;
        tick();
        *world.restore(snapshot);
    }
    EXPECT_GT(refused, 50U);
}

}  // namespace
}  // namespace formic::testing
