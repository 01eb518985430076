#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "inspector/board.hpp"
#include "inspector/journal.hpp"
#include "inspector/playhead.hpp"

namespace formic::inspector {

class Live;
struct WorldFrame;
struct FrameRequest;

using Query = std::multimap<std::string, std::string>;

/// Answers a page: about the present of a live world from that world, and about the past from its recordings.
/// Threads can share it.
class Session {
public:
    /// Without `names`, agents are called as in `ant#3`.
    explicit Session(std::string title, Naming names = {}, Formats formats = linked_formats());

    /// For a session that is not live.
    Status open_recording(const std::string& path);

    /// The answer to a GET of `/api/<route>`.
    Json answer(std::string_view route, const Query& query);
    void command(const Json& order);

    /// Call it while a page is there.
    void note_visit() { last_visit_ = std::chrono::steady_clock::now(); }
    [[nodiscard]] bool is_watched(std::chrono::steady_clock::time_point now) const;

    const Naming naming;
    Board board;
    Atlas atlas;
    Archive archive;
    Live* live = nullptr;

private:
    /// A playhead, for one thread at a time.
    struct Reader {
        /// False if the world has gone back in time since the last call.
        bool keep_up(const Standing& standing);

        Playhead playhead;
        std::mutex mutex{};
        std::uint64_t rewinds = 0;
    };

    /// At the query's `tick`.
    void look(const Query& query, std::optional<Agent> followed, const std::function<void(Lens&)>& work);
    void look_back(std::uint64_t tick, std::optional<Agent> followed, const std::function<void(Lens&)>& work);
    Json frame(const Query& query);
    void await_whole_tick();
    void explain_afterwards(Agent agent, WorldFrame& frame);
    Json history(const Query& query);
    /// Gives whether it has run out of time.
    bool fill(Journal& journal, Agent agent, std::uint64_t from, std::uint64_t to);

    std::atomic<std::chrono::steady_clock::time_point> last_visit_{};
    std::mutex following_mutex_;  ///< A world explains one agent in a tick, so pages take turns.
    Reader viewer_{{archive, atlas, naming}};
    Reader historian_{{archive, atlas, naming, 0}};
    std::map<std::uint64_t, Journal> journals_;  ///< By agent. They are the historian's.
};

inline constexpr std::size_t most_exported_agents = 50;

using Progress = std::function<void(std::uint64_t done, std::uint64_t total)>;

/// The page with a session's recording in it. Without `agents` it picks a few: those that have faulted, and
/// some of each behaviour.
Result<std::string> export_page(Session& session, std::vector<Agent> agents, const Progress& progress);

}  // namespace formic::inspector
