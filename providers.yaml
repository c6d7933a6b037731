# fabtest's built-in settings. A file given with --config is laid over them.

providers:
  verbs:
    defaults: -e msg
    # RDM tests reach rxm under this name too.
    env:
      # rxm multiplies its CQ size by this (1,024 by default), which can exceed the device's max_cqe.
      FI_UNIVERSE_SIZE: 4
  verbs;ofi_rxm:
    defaults: -e rdm
    env:
      FI_UNIVERSE_SIZE: 4
  tcp:
    defaults: -e msg
  tcp;ofi_rxm:
    defaults: -e rdm
  shm:
    defaults: -e rdm

suites:
  quick:
    - cm_data
    - cq_data -e msg -o senddata
    - cq_data -e rdm -o senddata
    - cq_data -e dgram -o senddata
    - cq_data -e msg -o writedata
    - cq_data -e rdm -o writedata
    - cq_data -e dgram -o writedata
    - msg_pingpong -I 5
    - msg_pingpong -I 5 -v
    - msg_bw -I 5
    - msg_bw -I 5 -v
    - rma_bw -e msg -o write -I 5
    - rma_bw -e msg -o read -I 5
    - rma_bw -e msg -o writedata -I 5
    - rma_bw -e rdm -o write -I 5
    - rma_bw -e rdm -o write -I 5 -U
    - rma_bw -e rdm -o read -I 5
    - rma_bw -e rdm -o read -I 5 -U
    - rma_bw -e rdm -o writedata -I 5
    - rma_bw -e rdm -o writedata -I 5 -U
    - rdm_pingpong -I 5
    - rdm_pingpong -I 5 -U
    - rdm_pingpong -I 5 -v
    - rdm_pingpong -I 5 -v -U
    - rdm_tagged_pingpong -I 5
    - rdm_tagged_pingpong -I 5 -U
    - rdm_tagged_pingpong -I 5 -v
    - rdm_tagged_pingpong -I 5 -v -U
    - rdm_tagged_bw -I 5
    - rdm_tagged_bw -I 5 -U
    - rdm_tagged_bw -I 5 -v
    - rdm_tagged_bw -I 5 -v -U
