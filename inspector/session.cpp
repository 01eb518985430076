#include "inspector/session.hpp"

#include <thread>

#include "base/number_text.hpp"
#include "inspector/frame.hpp"
#include "inspector/live.hpp"
#include "inspector/roll.hpp"

namespace formic::inspector {
namespace {

// Long enough for a page to be reloaded.
constexpr std::chrono::seconds longest_absence{3};
constexpr std::chrono::milliseconds time_for_history{200};
constexpr std::chrono::seconds longest_wait_for_tick{1};
constexpr std::uint64_t shortest_stretch = 120;
constexpr std::size_t most_journals = 3;

const std::string* find_in(const Query& query, const char* key) {
    const auto found = query.find(key);
    return found != query.end() && !found->second.empty() ? &found->second : nullptr;
}

template <class Number>
Number required_number(std::string_view text, const char* key) {
    if (const auto number = number_from<Number>(text)) return *number;
    throw RequestError{RequestError::BadRequest,
                       fmt::format("'{}' is not a number that '{}' can take", text, key)};
}

std::optional<std::uint64_t> number_in(const Query& query, const char* key) {
    const std::string* const text = find_in(query, key);
    return text != nullptr ? std::optional(required_number<std::uint64_t>(*text, key)) : std::nullopt;
}

Agent agent_of(const Query& query) {
    const std::string* const id = find_in(query, "agent");
    return id != nullptr ? parse_agent(*id) : Agent{};
}

FrameRequest::Box box_from(std::string_view text) {
    constexpr double largest = std::numeric_limits<float>::max();
    std::array<float, 4> sides{};
    for (float& side : sides) {
        const std::string_view part = &side == &sides.back() ? text : text.substr(0, text.find(','));
        side = static_cast<float>(std::clamp(required_number<double>(part, "view"), -largest, largest));
        text.remove_prefix(std::min(text.size(), part.size() + 1));
    }
    return {{sides[0], sides[1]}, {sides[2], sides[3]}};
}

std::string plain_name(std::string_view behavior, Agent agent) {
    return fmt::format("{}#{}", behavior, agent.row);
}

// A recording from an earlier release is shown to its end whatever differs, so the page must say from where.
std::string note_on_parting(Replay& replay) {
    if (!replay.from_earlier_release()) return {};
    for (bool same = true; same && !replay.finished();) same = static_cast<bool>(replay.step());
    if (!replay.difference()) return {};
    return fmt::format("From tick {} on, the states between keyframes may not be the recorded ones: {}.",
                       replay.difference()->tick, replay.difference()->text);
}

}  // namespace

Session::Session(std::string title, Naming names, Formats formats)
    : naming(names ? std::move(names) : plain_name), board(std::move(title)) {
    archive.formats = std::move(formats);
}

Status Session::open_recording(const std::string& path) {
    auto replay = Replay::open(path, {}, archive.formats);
    if (!replay) return replay.error();
    Standing standing{.tick = replay->last_tick(), .first_tick = replay->first_tick()};
    const std::string parting = note_on_parting(*replay);
    if (Status reached = replay->seek(standing.tick); !reached) {
        standing.past_note = fmt::format("It ends early: {}.", reached.error().diagnostics().front().text);
        const auto& difference = replay->difference();
        standing.tick =
            std::max(standing.first_tick + 1, difference ? difference->tick : replay->world().ticks()) - 1;
        if (const Status earlier = replay->seek(standing.tick); !earlier) return reached;
    } else if (replay->cut_short()) {
        standing.past_note = "The recording was cut short here, as by a crash.";
    }
    if (!parting.empty()) standing.past_note.append(standing.past_note.empty() ? "" : " ").append(parting);
    standing.time = replay->world().time();
    archive.add(std::make_shared<Volume>(Volume{path, standing.first_tick}));
    board.set(standing);
    return {};
}

bool Session::is_watched(std::chrono::steady_clock::time_point now) const {
    const auto visit = last_visit_.load();
    return visit != decltype(visit)() && now - visit < longest_absence;
}

bool Session::Reader::keep_up(const Standing& standing) {
    if (std::exchange(rewinds, standing.rewinds) == standing.rewinds) return true;
    playhead.forget();
    return false;
}

void Session::look(const Query& query, std::optional<Agent> followed,
                   const std::function<void(Lens&)>& work) {
    const std::optional<std::uint64_t> tick = number_in(query, "tick");
    const std::uint64_t latest = board.standing().tick;
    bool done = false;
    if (live != nullptr && tick.value_or(latest) >= latest) {
        live->look([&](Lens& lens) {
            done = !tick || *tick == lens.world().ticks();
            if (done) work(lens);
        });
    }
    if (!done) look_back(tick.value_or(latest), followed, work);
}

void Session::look_back(std::uint64_t tick, std::optional<Agent> followed,
                        const std::function<void(Lens&)>& work) {
    const std::lock_guard lock(viewer_.mutex);
    const Standing standing = board.standing();
    if (tick > standing.tick)
        throw RequestError{RequestError::NotFound, fmt::format("there is no tick {} yet", tick)};
    viewer_.keep_up(standing);
    work(viewer_.playhead.go(tick, followed.value_or(viewer_.playhead.followed())));
}

Json Session::answer(std::string_view route, const Query& query) {
    if (route == "frame") return frame(query);
    if (route == "history") return history(query);
    if (route == "search") {
        std::optional<Roll> roll;
        look(query, std::nullopt, [&](Lens& lens) { roll.emplace(lens); });
        const std::string* const text = find_in(query, "text");
        return roll->search(text != nullptr ? *text : "", number_in(query, "offset").value_or(0), naming);
    }
    const PageChart* const chart =
        route == "chart" ? atlas.find(number_in(query, "id").value_or(SIZE_MAX)) : nullptr;
    if (chart == nullptr) throw RequestError{RequestError::NotFound, "there is no such thing here"};
    return chart->describe();
}

void Session::command(const Json& order) {
    if (live == nullptr) throw RequestError{RequestError::BadRequest, "a recording cannot be changed"};
    live->command(order);
}

Json Session::frame(const Query& query) {
    FrameRequest request{agent_of(query)};
    if (const std::string* const view = find_in(query, "view")) request.view = box_from(*view);
    WorldFrame taken;
    {
        const std::lock_guard turn(following_mutex_);
        const bool is_new = live != nullptr && live->follow(request.agent);
        if (is_new && request.agent != Agent{} && find_in(query, "tick") == nullptr) await_whole_tick();
        look(query, request.agent, [&](Lens& lens) { taken = WorldFrame::of(lens, request); });
    }
    if (!taken.agent.is_null() && taken.agent["explained"] == false) explain_afterwards(request.agent, taken);
    return std::move(taken).describe();
}

// The tick that is under way still explains the agent that was followed before.
void Session::await_whole_tick() {
    const auto deadline = std::chrono::steady_clock::now() + longest_wait_for_tick;
    const std::uint64_t goal = board.standing().tick + 2;
    while (std::chrono::steady_clock::now() < deadline) {
        if (const Standing standing = board.standing(); standing.at_rest || standing.tick >= goal) return;
        std::this_thread::sleep_for(std::chrono::milliseconds(2));
    }
}

// A world that stands still has no next tick in which to follow an agent that has just been chosen.
void Session::explain_afterwards(Agent agent, WorldFrame& frame) {
    const Standing standing = board.standing();
    if (!standing.at_rest || frame.tick != standing.tick || frame.tick == standing.first_tick) return;
    try {
        look_back(frame.tick, agent, [&](Lens& lens) {
            Json replayed = describe_agent(lens, agent);
            if (replayed.is_null() || replayed["chart"] != frame.agent["chart"]) return;
            for (const char* part : {"explained", "tests", "fuzzy", "nodes"})
                frame.agent[part] = std::move(replayed[part]);
        });
    } catch (const RequestError&) {
        return;  // The rest of the frame is still worth having.
    }
}

Json Session::history(const Query& query) {
    const Agent agent = agent_of(query);
    if (agent == Agent{}) throw RequestError{RequestError::BadRequest, "a history needs an agent"};
    const std::lock_guard lock(historian_.mutex);
    const Standing standing = board.standing();
    if (!historian_.keep_up(standing)) journals_.clear();
    const auto journal_of = [&](Agent own) -> Journal& {
        const std::uint64_t key = std::uint64_t{own.generation} << 32U | own.row;
        if (journals_.size() == most_journals && !journals_.contains(key)) journals_.clear();
        return journals_[key];
    };
    if (live != nullptr) {
        for (JournalEntry& moment : live->take_moments()) {
            Journal& own = journal_of(moment.agent);
            own.add(std::move(moment));
        }
    }
    const std::uint64_t to = std::min(number_in(query, "to").value_or(standing.tick), standing.tick);
    const std::uint64_t from =
        std::max(number_in(query, "from").value_or(0), to - std::min(to, Journal::most_ticks - 1));
    Journal& journal = journal_of(agent);
    const bool is_recorded = !standing.live || standing.first_tick < standing.tick;
    const bool partial = is_recorded && fill(journal, agent, std::max(from, standing.first_tick), to);
    return journal.describe(from, to, partial);
}

// The latest stretch comes first, and each is twice as long as the one before, to save seeks.
bool Session::fill(Journal& journal, Agent agent, std::uint64_t from, std::uint64_t to) {
    const auto deadline = std::chrono::steady_clock::now() + time_for_history;
    try {
        for (std::uint64_t length = shortest_stretch; const auto last = journal.last_gap(from, to);
             length *= 2) {
            std::uint64_t tick = *last;
            while (tick > from && *last - tick < length && journal.last_gap(tick - 1, tick - 1)) --tick;
            to = tick;
            for (; tick <= *last; ++tick) {
                journal.add(JournalEntry::of(historian_.playhead.go(tick, agent), agent));
                if (std::chrono::steady_clock::now() > deadline) return true;
            }
        }
    } catch (const RequestError&) {
        return false;  // What lies before has been forgotten meanwhile, or was never recorded.
    }
    return false;
}

}  // namespace formic::inspector
