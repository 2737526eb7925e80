FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npx -y deno@2.9.6 task build

FROM debian:bookworm-slim
# curl answers the health check, and agents need git for their worktrees.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates curl git tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=build /source/dist /opt/loops
# A new volume takes the owner and mode of the directory that it is mounted on.
RUN useradd --create-home --uid 10001 loops \
  && install -d -o loops -g loops -m 700 /etc/loops/server /etc/loops/runner \
  && for name in loops loops-daemon loops-api loops-serve loops-runner loops-mcp; do \
    ln -s /opt/loops/bin/loops "/usr/local/bin/$name"; \
  done
USER 10001
WORKDIR /home/loops
EXPOSE 8787
# tini reaps the processes that jobs leave behind.
ENTRYPOINT ["tini", "--", "loops"]
CMD ["--help"]
