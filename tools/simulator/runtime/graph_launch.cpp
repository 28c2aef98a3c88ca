// Assigns a graph's nodes to streams, keeping each chain of nodes in one.
#include "simulator/runtime/graph_launch.h"

#include <algorithm>

namespace cuclinic::sim {
namespace {

// The end of a node, in the stream that it was given to.
struct NodeEnd {
    Mark mark;
    Stream* stream = nullptr;  // null for what came before the graph

    bool is_last_in_stream() const {
        return stream != nullptr && stream->clock.latest() == mark.clock.latest();
    }
};

class GraphLaunch {
public:
    GraphLaunch(Call& call, ExecutableGraph& executable)
        : call_(call), queue_(call.context.queue), executable_(executable) {}

    // Gives the ends that whatever follows the graph must wait for.
    std::vector<NodeEnd> queue_graph(const Graph& graph, const std::vector<NodeEnd>& before) {
        std::map<NodeId, NodeEnd> ends;
        const auto ends_of = [&](const std::vector<NodeId>& ids) {
            std::vector<NodeEnd> all;
            std::ranges::transform(ids, std::back_inserter(all),
                                   [&](NodeId id) { return ends[id]; });
            return all.empty() ? before : all;
        };
        for (const NodeId id : graph.running_order()) {
            const GraphNode& node = graph.nodes().at(id);
            ends[id] = queue_node(node, ends_of(node.dependencies));
        }
        return ends_of(graph.leaves());
    }

private:
    NodeEnd queue_node(const GraphNode& node, std::vector<NodeEnd> before) {
        if (node.child) {
            before = queue_graph(*node.child, before);
        }
        const auto chain = std::ranges::find_if(before, &NodeEnd::is_last_in_stream);
        Stream& stream = chain != before.end() ? *chain->stream : unused_branch();
        for (const NodeEnd& end : before) {
            if (end.stream != &stream) {
                queue_.make_wait(stream, end.mark);
            }
        }
        for (Command command : node.enabled ? node.commands : std::vector<Command>()) {
            command.graph_launched_at = call_.stack;
            call_.context.submit(stream, std::move(command));
        }
        return {queue_.mark(stream), &stream};
    }

    Stream& unused_branch() {
        if (branches_used_ == executable_.branches.size()) {
            Stream& branch =
                queue_.create_stream(Stream::Kind::non_blocking, 0, executable_.instantiated_at);
            branch.graph = &executable_;
            executable_.branches.push_back(&branch);
        }
        return *executable_.branches[branches_used_++];
    }

    Call& call_;
    Queue& queue_;
    ExecutableGraph& executable_;
    std::size_t branches_used_ = 0;
};

}  // namespace

void launch_graph(Call& call, ExecutableGraph& executable, Stream& stream) {
    Queue& queue = call.context.queue;
    queue.take_entry(stream);
    // Launches of one executable graph never overlap, whatever their streams.
    if (executable.last_launch) {
        queue.make_wait(stream, *executable.last_launch);
    }
    for (const NodeEnd& end :
         GraphLaunch(call, executable).queue_graph(executable.graph, {{queue.mark(stream)}})) {
        queue.make_wait(stream, end.mark);
    }
    executable.last_launch = queue.mark(stream);
}

}  // namespace cuclinic::sim
