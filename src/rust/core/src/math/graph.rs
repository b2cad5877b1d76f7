//! Which options the choices connect.

use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

/// An arrow leads from each chosen row's node to the others of its set. Gives each node's strongly
/// connected component, counted from 0 so that no arrow leads to an earlier one.
pub fn components(set_starts: &[usize], node_of_row: &[u32], counts: &[f64], nodes: usize) -> Vec<usize> {
    let mut graph = DiGraph::<(), ()>::with_capacity(nodes, node_of_row.len());
    (0..nodes).for_each(|_| _ = graph.add_node(()));
    for rows in set_starts.windows(2).map(|ends| ends[0]..ends[1]) {
        // Going through one chosen row connects as much, with fewer arrows.
        let Some(hub) = rows.clone().find(|&row| counts[row] > 0.0) else { continue };
        for row in rows.filter(|&row| row != hub) {
            graph.add_edge(node_of_row[hub].into(), node_of_row[row].into(), ());
            if counts[row] > 0.0 {
                graph.add_edge(node_of_row[row].into(), node_of_row[hub].into(), ());
            }
        }
    }
    let mut component_of = vec![0; nodes];
    for (component, members) in kosaraju_scc(&graph).iter().rev().enumerate() {
        members.iter().for_each(|node| component_of[node.index()] = component);
    }
    component_of
}
