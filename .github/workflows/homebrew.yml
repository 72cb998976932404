name: Homebrew

# The formula's URLs work only once the draft release has been published.
on:
  release:
    types: [released]

permissions:
  contents: read

jobs:
  tap:
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    env:
      HAS_TOKEN: ${{ secrets.HOMEBREW_TAP_TOKEN != '' }}
    steps:
      - if: env.HAS_TOKEN == 'true'
        uses: actions/checkout@v6
        with:
          repository: ${{ github.repository_owner }}/homebrew-tap
          token: ${{ secrets.HOMEBREW_TAP_TOKEN }}
          persist-credentials: true
      - if: env.HAS_TOKEN == 'true'
        name: Commit the release's formula to the owner's tap
        run: |
          gh release download "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --pattern postbox.rb --dir Formula --clobber
          git add Formula/postbox.rb
          git diff --cached --quiet && exit 0
          git -c user.name='github-actions[bot]' -c user.email='github-actions[bot]@users.noreply.github.com' \
            commit --message "postbox $GITHUB_REF_NAME"
          git push
        env:
          GH_TOKEN: ${{ github.token }}
