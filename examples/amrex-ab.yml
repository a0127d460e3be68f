# Times AMReX's FillBoundary and SumBoundary before and after a pull request, and fails if either
# is slower. Copy it to .github/workflows/ in your AMReX repository, and your config to
# .github/halobench.json. The runner must be a quiet machine on which halobench's scripts work. The
# variable HALOBENCH names its checkout there.
name: halobench
on: pull_request
permissions:
  contents: read
jobs:
  ab:
    # A runner of your own should not run the code of strangers.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: self-hosted
    env:
      HALOBENCH: ${{ vars.HALOBENCH }}
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.base.sha }}
          path: main
      - uses: actions/checkout@v5
        with:
          path: branch
      - name: Build halobench on each AMReX
        run: |
          toolchain=$("$HALOBENCH/scripts/setup")
          for side in main branch; do
            cmake -S "$side" -B "$side/build" -G Ninja -DAMReX_OMP=ON -DCMAKE_INSTALL_PREFIX="$PWD/amrex-$side"
            cmake --build "$side/build" --target install
            cmake -S "$HALOBENCH" -B build -G Ninja --toolchain "$toolchain" -UAMReX_DIR -DAMReX_ROOT="$PWD/amrex-$side"
            cmake --build build --target halobench
            cp build/halobench "halobench-$side"
          done
      - name: Compare
        shell: bash
        run: |
          ./halobench-main ab ./halobench-main ./halobench-branch --config branch/.github/halobench.json \
            --only amrex_ --launcher mpirun --out "$RUNNER_TEMP/ab" | tee -a "$GITHUB_STEP_SUMMARY"
