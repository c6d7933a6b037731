# fabtest's built-in settings. A file given with --config is laid over them.
# docs/configuration.md describes the format.
format: 1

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
  udp:
    defaults: -e dgram
  sockets:
    defaults: -e rdm

# A case that runfabtests.sh has is spelled as there, so that its exclude patterns match.
suites:
  quick:
    - suite: unit
    - suite: functional
    - suite: short

  all:
    - suite: unit
    - suite: functional
    - suite: standard

  unit: []

  functional:
    - fi_cm_data
    - fi_cq_data -e msg -o senddata
    - fi_cq_data -e rdm -o senddata
    - fi_cq_data -e dgram -o senddata
    - fi_cq_data -e msg -o writedata
    - fi_cq_data -e rdm -o writedata
    - fi_cq_data -e dgram -o writedata

  short:
    - fi_msg_pingpong -I 5
    - fi_msg_pingpong -I 5 -v
    - fi_msg_bw -I 5
    - fi_msg_bw -I 5 -v
    - fi_rma_bw -e msg -o write -I 5
    - fi_rma_bw -e msg -o read -I 5
    - fi_rma_bw -e msg -o writedata -I 5
    - fi_rma_bw -e rdm -o write -I 5
    - fi_rma_bw -e rdm -o write -I 5 -U
    - fi_rma_bw -e rdm -o read -I 5
    - fi_rma_bw -e rdm -o read -I 5 -U
    - fi_rma_bw -e rdm -o writedata -I 5
    - fi_rma_bw -e rdm -o writedata -I 5 -U
    - fi_rdm_cntr_pingpong -I 5
    - fi_rdm_pingpong -I 5
    - fi_rdm_pingpong -I 5 -U
    - fi_rdm_pingpong -I 5 -v
    - fi_rdm_pingpong -I 5 -v -U
    - fi_rdm_tagged_pingpong -I 5
    - fi_rdm_tagged_pingpong -I 5 -U
    - fi_rdm_tagged_pingpong -I 5 -v
    - fi_rdm_tagged_pingpong -I 5 -v -U
    - fi_rdm_tagged_bw -I 5
    - fi_rdm_tagged_bw -I 5 -U
    - fi_rdm_tagged_bw -I 5 -v
    - fi_rdm_tagged_bw -I 5 -v -U
    - fi_dgram_pingpong -I 5

  standard:
    - fi_msg_pingpong
    - fi_msg_pingpong -v
    - fi_msg_pingpong -k
    - fi_msg_pingpong -k -v
    - fi_msg_bw
    - fi_msg_bw -v
    - fi_rma_bw -e msg -o write
    - fi_rma_bw -e msg -o read
    - fi_rma_bw -e msg -o writedata
    - fi_rma_bw -e rdm -o write
    - fi_rma_bw -e rdm -o write -U
    - fi_rma_bw -e rdm -o read
    - fi_rma_bw -e rdm -o read -U
    - fi_rma_bw -e rdm -o writedata
    - fi_rma_bw -e rdm -o writedata -U
    - fi_rdm_cntr_pingpong
    - fi_rdm_pingpong
    - fi_rdm_pingpong -U
    - fi_rdm_pingpong -v
    - fi_rdm_pingpong -v -U
    - fi_rdm_pingpong -k
    - fi_rdm_pingpong -k -U
    - fi_rdm_pingpong -k -v
    - fi_rdm_pingpong -k -v -U
    - fi_rdm_tagged_pingpong
    - fi_rdm_tagged_pingpong -U
    - fi_rdm_tagged_pingpong -v
    - fi_rdm_tagged_pingpong -v -U
    - fi_rdm_tagged_bw
    - fi_rdm_tagged_bw -U
    - fi_rdm_tagged_bw -v
    - fi_rdm_tagged_bw -v -U
    - fi_dgram_pingpong
    - fi_dgram_pingpong -k
