// Streams and their work, which runs only when the host waits for it.
//
// Work then runs in the order of issue, so a missing wait between streams shows as a race and not
// as its consequences. What the host is entitled to know is kept apart from what has run.
#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "simulator/runtime/executor.h"

namespace cuclinic::sim {

// A point in a stream.
struct Mark {
    Clock clock;
    std::shared_ptr<Microseconds> time;  // set when the stream gets there
};

class Queue {
public:
    Queue(Executor& executor, const RuntimeObservers& observers);

    Stream& create_stream(Stream::Kind kind, int priority, const Stack* created_at);
    void destroy_stream(Stream& stream);
    Stream& legacy_stream() { return streams_.front(); }
    Stream& thread_stream();

    void add(Stream& stream, Command command);
    // Waits if the stream is full. `add` does this, except for a graph, which is one entry in all.
    void take_entry(Stream& stream);
    Mark mark(Stream& stream);
    // Unlike a mark, this comes after the legacy stream's work only if the stream's own work does.
    Mark end_of(Stream& stream);
    void make_wait(Stream& stream, const Mark& mark);

    void wait(const Mark& mark);
    void wait_for_all();
    // Whether the host is certain that all work up to the mark has ended.
    bool known_done(const Mark& mark) const;
    // Says "not yet" a few times, as a GPU may, and then waits.
    bool poll(const Mark& mark);

    bool idle() const { return unfinished_.empty(); }
    std::uint64_t latest() const { return latest_; }
    bool has_ended(std::uint64_t number) const;
    // Whether the host, or work that has yet to run, could act while this operation runs on a GPU.
    bool has_unordered_work(const Operation& operation) const;
    // Runs the work up to a number, of which the host learns nothing.
    void run_until(std::uint64_t number);
    // Takes stock of what the host knows already, as at the end of a wait.
    void settle() { wait(host_); }

    // The work that the host is certain has ended, and the work that has yet to run.
    const Clock& known_to_host() const { return host_; }
    const std::deque<Operation>& pending() const { return pending_; }

private:
    struct Unfinished {
        std::size_t slot;
        std::uint64_t number;
    };

    void wait(Clock clock);
    void run(Operation& operation);

    Executor& executor_;
    const RuntimeObservers& observers_;
    std::deque<Stream> streams_;
    std::vector<Stream*> destroyed_;  // their slots are used again once their work has ended
    std::size_t slot_count_ = 0;
    std::deque<Operation> pending_;
    std::deque<Unfinished> unfinished_;  // all work that the host has not waited for
    std::uint64_t latest_ = 0;
    std::uint64_t polls_ = 0;
    std::uint64_t polled_until_ = 0;
    Clock host_;
    Clock blocking_;  // what the legacy stream waits for
    Clock all_;
    Microseconds host_time_ = 0;
    Microseconds blocking_finish_ = 0;
    Microseconds all_finish_ = 0;
};

}  // namespace cuclinic::sim
